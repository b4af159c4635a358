package uss

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// MaxParts is how many types, classes and names the selectors of a module may
// have in all. It bounds the work of styling an element.
const MaxParts = 4096

// Rule is one selector and the properties that it sets. The rules of a comma-separated list of selectors share
// one Block.
type Rule struct {
	Selector
	Block Block
}

// span is a piece of a file's text.
type span struct {
	text string
	line int
}

func (s span) from(i int) span {
	return span{s.text[i:], s.line + strings.Count(s.text[:i], "\n")}
}

func (s span) trimmed() span {
	return s.from(len(s.text) - len(strings.TrimLeft(s.text, " \t\n")))
}

// cut splits the text at the first of the stop bytes that is outside quotes and brackets. If there
// is none, stop is 0.
func (s span) cut(stops string) (before span, stop byte, after span) {
	depth := 0
	for i := 0; i < len(s.text); i++ {
		switch c := s.text[i]; {
		case depth == 0 && strings.IndexByte(stops, c) >= 0:
			return span{s.text[:i], s.line}, c, s.from(i + 1)
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth = max(depth-1, 0)
		default:
			i += quoted(s.text[i:])
		}
	}
	return s, 0, span{}
}

// quoted returns the index of the closing quote if text starts with a quoted string, and otherwise 0.
func quoted(text string) int {
	if text[0] != '"' && text[0] != '\'' {
		return 0
	}
	return strings.IndexByte(text[1:], text[0]) + 1
}

func (s span) locate(file string, err error) error {
	return fmt.Errorf("%s:%d: %w", file, s.line, err)
}

// withoutComments removes comments but keeps their line breaks, so that line numbers stay right.
func (s span) withoutComments(file string) (span, error) {
	var out strings.Builder
	for i := 0; i < len(s.text); {
		rest := s.text[i:]
		length := quoted(rest) + 1
		if strings.HasPrefix(rest, "/*") {
			comment, _, closed := strings.Cut(rest[2:], "*/")
			if !closed {
				return s, s.from(i).locate(file, errors.New("the comment has no */"))
			}
			length = len(comment) + len("/**/")
			out.WriteString(strings.Repeat("\n", strings.Count(comment, "\n")))
		} else {
			out.WriteString(rest[:length])
		}
		i += length
	}
	return span{out.String(), s.line}, nil
}

// Parse reads a style sheet. typos may be nil.
func Parse(file, text string, typos *Typos) ([]Rule, error) {
	rest, err := span{text, 1}.withoutComments(file)
	if err != nil {
		return nil, err
	}
	p := parser{file: file, typos: typos}
	for rest = rest.trimmed(); rest.text != ""; rest = rest.trimmed() {
		if rest, err = p.rule(rest); err != nil {
			return nil, err
		}
	}
	return p.rules, nil
}

type parser struct {
	file  string
	typos *Typos
	rules []Rule
	parts int
}

func (p *parser) rule(text span) (rest span, err error) {
	head, stop, rest := text.cut("{};")
	atRule := text.text[0] == '@'
	if atRule && stop == ';' {
		return rest, nil
	}
	if stop != '{' {
		return rest, head.locate(p.file, fmt.Errorf("expected a selector and {, got %.64q", text.text))
	}
	body, stop, rest := rest.cut("}")
	if stop == 0 {
		return rest, head.locate(p.file, errors.New("the rule has no }, or a bracket in it is not closed"))
	}
	if atRule {
		return rest, nil
	}
	block, err := p.block(body)
	if err != nil {
		return rest, err
	}
	return rest, p.selectors(head, block)
}

func (p *parser) selectors(list span, block Block) error {
	for stop := byte(','); stop != 0; {
		var item span
		item, stop, list = list.trimmed().cut(",")
		if strings.Contains(item.text, ":") { // a pseudo-class
			continue
		}
		selector, err := parseSelector(strings.TrimSpace(item.text))
		if err != nil {
			return item.locate(p.file, err)
		}
		if p.parts += selector.Parts; p.parts > MaxParts {
			return item.locate(p.file, fmt.Errorf("the selectors have more than %d parts", MaxParts))
		}
		p.rules = append(p.rules, Rule{selector, block})
	}
	return nil
}

// ParseInline reads the style attribute of a tag on this line of a file. typos may be nil.
func ParseInline(file string, line int, text string, typos *Typos) (Block, error) {
	body, err := span{text, line}.withoutComments(file)
	if err != nil {
		return nil, err
	}
	p := parser{file: file, typos: typos}
	return p.block(body)
}

func (p *parser) block(body span) (Block, error) {
	block := Block{}
	for body.text != "" {
		var declaration span
		declaration, _, body = body.trimmed().cut(";")
		if err := p.declare(block, declaration); err != nil {
			return nil, declaration.locate(p.file, err)
		}
	}
	return block, nil
}

func (p *parser) declare(block Block, declaration span) error {
	if declaration.text == "" {
		return nil
	}
	name, value, found := strings.Cut(declaration.text, ":")
	if !found {
		return fmt.Errorf("expected name: value, got %.64q", declaration.text)
	}
	name = strings.ToLower(strings.TrimSpace(name))
	value = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(value), "!important"))
	switch {
	case strings.HasPrefix(name, "--"): // a variable
	case Named[name] == nil:
		p.typos.Note(p.file, declaration.line, name, "is not a known property, and has no effect", Names)
	case !isForeign(value):
		if err := block.Set(name, value, p.file); err != nil && slices.Contains(partlySupported, name) {
			p.typos.warn(p.file, declaration.line, fmt.Sprintf("%s has no effect: %v", name, err))
		} else if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// isForeign reports whether a value is valid in Unity or a browser, but not supported by Tickwire.
func isForeign(value string) bool {
	return value == "initial" || value == "inherit" || strings.Contains(value, "var(") || strings.HasPrefix(value, "resource(")
}
