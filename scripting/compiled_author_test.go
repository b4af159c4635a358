package scripting_test

// This file writes random Lua functions from testdata/compiled/grammar.txt, which explains its own format.

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

//go:embed testdata/compiled/grammar.txt
var grammarText string

// These marks say how many of a production's entities must run in compiled code.
const (
	allCompiled  = ""
	someCompiled = "~"
	risky        = "?"
)

// A production is one line of the grammar.
type production struct{ topic, symbol, mark, text string }

var grammar, topics = readGrammar()

// readGrammar returns the productions, and the names of the topics other than core.
func readGrammar() (productions []production, topics []string) {
	for line := range strings.Lines(grammarText) {
		switch head, text, _ := strings.Cut(strings.TrimSpace(line), " "); {
		case head == "" || head == "#":
		case head[0] == '[':
			topics = append(topics, strings.Trim(head, "[]"))
		default:
			symbol := strings.TrimRight(head, someCompiled+risky)
			productions = append(productions, production{topics[len(topics)-1], symbol, head[len(symbol):], strings.TrimSpace(text)})
		}
	}
	return productions, topics[1:]
}

// An author writes Lua from the core of the grammar and some of its topics.
type author struct {
	*rand.Rand
	topics  []string
	marks   []string // those of the productions that it may use
	onTopic float64  // how often it prefers its topics to the core
	nesting int      // how many more compound statements may enclose a statement
}

func newAuthor(seed uint64, topics []string, marks ...string) *author {
	return &author{Rand: rand.New(rand.NewPCG(seed, 0)), topics: topics, onTopic: 0.6, marks: marks}
}

var placeholder = regexp.MustCompile(`\$\w+`)

// expand replaces the symbols in a text with expressions of at most the given depth.
func (a *author) expand(text string, depth int) string {
	return placeholder.ReplaceAllStringFunc(text, func(name string) string {
		switch symbol := name[1:]; symbol {
		case "block":
			return a.block(depth)
		case "effect", "change":
			return "\ndo " + a.expand(a.choose(symbol, false).text, 0) + " end\n"
		default:
			return a.expand(a.choose(symbol, depth <= 0).text, depth-1-a.IntN(2))
		}
	})
}

// plainUse returns a statement in which every entity evaluates a production, with the simplest expressions of its topic.
func plainUse(seed uint64, p production) string {
	a, text := newAuthor(seed, []string{p.topic}, allCompiled), strings.Replace(uses[p.symbol], "@", p.text, 1)
	a.onTopic = 1
	return a.expand(strings.ReplaceAll(text, "$block", "\nb.f = b.f / 2 + a.d\n"), 0)
}

// block writes a few statements, each on lines of its own.
func (a *author) block(depth int) string {
	text := ";\n"
	for range 1 + a.IntN(2+a.nesting) {
		if a.nesting > 0 && a.IntN(3) == 0 {
			a.nesting--
			text += a.expand(a.choose("compound", false).text, depth) + ";\n"
			a.nesting++
		} else {
			text += a.expand(a.choose("statement", false).text, depth) + ";\n"
		}
	}
	return text
}

// choose picks a production of a symbol. It prefers the author's topics to the core, and seldom takes a risky one, so
// that most entities get through a function. With leaf, it avoids productions that have symbols in them.
func (a *author) choose(symbol string, leaf bool) production {
	choices := slices.DeleteFunc(slices.Clone(bySymbol[symbol]), func(p production) bool {
		return p.topic != "core" && !slices.Contains(a.topics, p.topic) || !slices.Contains(a.marks, p.mark)
	})
	prefer := func(wanted bool, keep func(production) bool) {
		if wanted && slices.ContainsFunc(choices, keep) {
			choices = slices.DeleteFunc(choices, func(p production) bool { return !keep(p) })
		}
	}
	prefer(leaf, func(p production) bool { return !strings.Contains(p.text, "$") })
	prefer(a.Float64() < a.onTopic, func(p production) bool { return p.topic != "core" })
	prefer(symbol != "change" && a.IntN(4) > 0, func(p production) bool { return p.mark != risky })
	return choices[a.IntN(len(choices))]
}

var bySymbol = func() map[string][]production {
	index := map[string][]production{}
	for _, p := range grammar {
		index[p.symbol] = append(index[p.symbol], p)
	}
	return index
}()

// uses has a statement for each symbol, in which every entity evaluates the symbol's production, written as @.
var uses = map[string]string{
	"number": "a.d = @", "slot": "a.d = numbers[@]", "key": "any = numbers[@]", "value": "any = @", "condition": "flag = @",
	"rare": "if @ then a.d = 1 end", "entity": "o = @", "kind": "b.kind = @", "vector": "v = @", "vector3": "w = @",
	"statement": "@", "compound": "@", "record": "x = (@).y", "maybe": "best = @", "part": "c = @",
	"count": "for i = 1, @ do x = x + i end",
	"place": "x = #World:Near(@, 1)", "radius": "x = #World:Near(p, @)", "filter": "x = #World:Near(p, 2, @)", "near": "x = #@",
	"effect": "x = x + a.f if a.serial % 5 == 2 then @ end",
}

// locals are the variables that productions may use. A function declares those that it mentions, and stores their
// last values.
var locals = []struct {
	mention     *regexp.Regexp
	first, last string
}{
	{mentionOf("x"), "local x = b.f", "out.x = x"},
	{mentionOf("y"), "local y = 2", "out.y = y"},
	{mentionOf("flag"), "local flag = a.i > 0", "out.flag = flag and true or false"},
	{mentionOf("any"), "local any = b.b and a.f", "out.any = weigh(any)"},
	{mentionOf("best"), "local best", "out.wz = best and best.x or -1"},
	{mentionOf("c"), "local c = a.b and e.C", "out.flag = c and c.b or false"},
	{mentionOf("t"), "local t = { x = a.i, y = 1 }", "out.any = t.x + t.y"},
	{mentionOf("o"), "local o = e", "out.o = o"},
	{mentionOf("v"), "local v = Vector2.new(a.d, 1)", "out.vx, out.vy = v.x, v.y"},
	{mentionOf("w"), "local w = Vector3.new(1, b.d, a.f)", "out.wz = w.x + w.y * w.z"},
}

func mentionOf(name string) *regexp.Regexp { return regexp.MustCompile(`[^.\w]` + name + `\b`) }

// system returns the declaration of a system that runs body for each entity.
func system(name, body string) string {
	var first, last string
	for _, local := range locals {
		if local.mention.MatchString(" " + body) {
			first, last = first+local.first+"\n", last+local.last+"\n"
		}
	}
	return fmt.Sprintf("World:System(%q, { query = { 'A', 'B', 'Position', 'Out' }, each = function(a, b, p, out, e)\n%sdo\n%s\nend\n%send })\n",
		name, first, strings.Trim(body, "\n"), last)
}

// changes returns the declaration of a system that changes the functions' surroundings before each tick but the first.
func (a *author) changes(ticks int) string {
	text := "World:System('change', { stage = 'pre', run = function()\n"
	for tick := 2; tick <= ticks; tick++ {
		for range 2 {
			text += fmt.Sprintf("if Time.Tick == %d then %s end\n", tick, a.choose("change", false).text)
		}
	}
	return text + "end })\n"
}
