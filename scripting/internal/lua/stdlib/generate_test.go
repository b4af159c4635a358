package stdlib_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// templates are calls with <holes>, each filled with a random argument of that kind.
// Where C Lua would tell 1.0 from 1 or use all 64 bits, the holes keep clear of it.
var templates = strings.Split(`string.byte(<text>, <index>, <index>)
(<text>):byte(<index>)
string.char(<byte>, <byte>)
string.sub(<text>, <index>, <index>)
(<text>):sub(<any>)
string.rep(<text>, <index>, <text>)
(<text>):rep(<index>)
string.upper(<bytes>), string.lower(<bytes>), string.reverse(<text>), string.len(<any>)
string.find(<text>, <pattern>)
string.find(<text>, <pattern>, <index>)
string.find(<text>, <text>, <index>, true)
(<text>):match(<pattern>)
string.match(<text>, <pattern>, <index>)
collect(string.gmatch(<text>, <pattern>))
collect(string.gmatch(<text>, <pattern>, <index>))
string.gsub(<text>, <pattern>, <replacement>)
(<text>):gsub(<pattern>, <replacement>, <index>)
string.gsub(<bytes>, <class>, "")
string.format("%<modifiers><integer letter>|", <integer>)
string.format("%<modifiers><float letter>|", <float>)
string.format("%<modifiers><float letter>|", <float>)
string.format("%<modifiers>s|%%", <text>)
("%<modifiers><letter>"):format(<any>)
string.format("%q %q %q", <bytes>, <fraction>, <any>)
string.pack(<layout>, <packable>, <packable>, <packable>)
string.packsize(<layout>)
small(string.unpack(<layout>, <data>, <index>))
roundtrip(<layout>, <packable>, <packable>, <packable>)
edit(table.insert, <list>, <index>, "new")
edit(table.insert, <list>, <any>)
edit(table.insert, <any>)
edit(table.remove, <list>, <index>)
edit(table.remove, <list>)
edit(table.move, <list>, <index>, <index>, <index>)
edit(table.move, <list>, <index>, <index>, <index>, <list>)
edit(table.sort, <list>)
edit(table.sort, <list>, function(a, b) return a > b end)
table.concat(<list>, <text>, <index>, <index>)
table.concat(<list>)
table.unpack(<list>, <index>, <index>)
table.unpack(<list>)
table.pack(<any>, <any>), rawlen(<any>)
collect(ipairs(<list>))
select(<index>, 1, 2, 3)
select(<any>, 1)
tonumber(<numeral>), tonumber(<any>)
tonumber(<numeral>, <base>)
tostring(<any>), type(<any>), rawequal(<any>, <any>)
assert(<any>, <any>)
rawget(<any>, <any>)
rawset({}, <any>, 1) and 1
getmetatable(setmetatable(<any>, <any>))
math.<exact>(<float>)
math.<exact>(<any>)
math.min(<float>, <float>, <float>), math.max(<float>, <float>)
math.fmod(<float>, <fraction>), math.ult(<integer>, <integer>), math.type(<any>)
math.random(<index>, <index>) and 1
near(math.<rounded>(<moderate>))
near(math.atan(<moderate>, <moderate>)), near(math.log(<moderate>, <base>))
utf8.char(<code>, <code>)
utf8.len(<unicode>, <index>, <index>, <any>)
utf8.len(<unicode>)
utf8.codepoint(<unicode>, <index>, <index>, <any>)
utf8.codepoint(utf8.char(<code>), 1, -1, <any>)
utf8.offset(<unicode>, <index>, <index>)
collect(utf8.codes(utf8.char(<code>, <code>), <any>))`, "\n")

type generator struct{ *rand.Rand }

var hole = regexp.MustCompile(`<[a-z ]+>`)

func (g generator) call() string {
	return hole.ReplaceAllStringFunc(templates[g.IntN(len(templates))], func(name string) string {
		return g.fill(strings.Trim(name, "<>"))
	})
}

// pick chooses among alternatives that are separated by bars.
func (g generator) pick(choices string) string {
	all := strings.Split(choices, "|")
	return all[g.IntN(len(all))]
}

func (g generator) several(most int, choices string) (joined string) {
	for range g.IntN(most + 1) {
		joined += g.pick(choices)
	}
	return joined
}

func literal(text string) string {
	var quoted strings.Builder
	for _, char := range []byte(text) {
		if char < ' ' || char > '~' || char == '"' || char == '\\' {
			fmt.Fprintf(&quoted, `\%03d`, char)
		} else {
			quoted.WriteByte(char)
		}
	}
	return `"` + quoted.String() + `"`
}

var choices = map[string]string{
	"any":            `nil|true|false|0|2|-1|1.5|"2"|"x"|""|"#"|named`,
	"index":          "nil|0|1|1|2|2|3|4|5|7|-1|-2|-4|-9|12",
	"byte":           "0|65|97|200|255|256|-1",
	"integer":        "0|1|-1|7|42|-42|255|65536|123456789012|-9007199254740992|1.5",
	"fraction":       "0.5|-2.25|0.1|1e-310|-1234.5678|1e300|(1/0)",
	"base":           "2|10|16|36|8|1|37",
	"code":           "0|65|127|128|2047|2048|55296|65535|65536|1114111|1114112|2097152|67108864|2147483647|2147483648|-1",
	"packable":       `0|1|-1|127|128|-129|255|256|65536|-2147483648|1.5|"ab"|""|"a\0"|"12"`,
	"integer letter": "d|d|i|u|o|x|X|c",
	"float letter":   "e|E|f|f|g|g|G|a|A",
	"letter":         "d|s|q|f|F|x|c|y|ld|",
	"exact":          "abs|ceil|floor|sqrt|modf|tointeger|deg|rad|frexp",
	"rounded":        "sin|cos|tan|asin|acos|atan|exp|log|log10|sinh|cosh|tanh",
	"replacement":    `"x"|""|"%0%0"|"<%1>"|"%2%1"|"%%"|"%"|"%x"|7|{a="A",b=false,[1]=2,c={}}|string.upper|function() end|function(_, b) return b end|true`,
}

const patternPieces = "a|a|b|c|.|.|%a|%d|%s|%W|%p|[ab]|[^a]|[a-c]|[%d-]|[]]|[^]a]|*|*|+|+|-|?|?|(.)|(a*)|(%w+)|()|(|)|%1|%2|%b()|%baa|%f[%w]|%f[^a]|^|$|%|[|]|%b|%f|%.|\x00"

func (g generator) fill(kind string) string {
	switch kind {
	case "text":
		return literal(g.several(9, "a|a|a|b|b|c|A|1| |(|)|.|]|-|\x00"))
	case "pattern":
		return literal(g.several(4, patternPieces))
	case "class":
		return literal(g.pick("%|[%|[^%") + g.pick("a|c|d|g|l|p|s|u|w|x|z|A|C|G|P|S|X|e") + g.pick("|]"))
	case "bytes":
		text := make([]byte, g.IntN(30))
		for i := range text {
			text[i] = byte(g.IntN(1 << (6 + g.IntN(3))))
		}
		return literal(string(text))
	case "data":
		return literal(g.several(24, "\x00|\x00|\x00|\x00|\x01|\x02|\xff|a"))
	case "unicode":
		return literal(g.several(6, "a|b|я|я|€|😀|\x80|\xc0\x80|\xed\xa0\x80|\xe2\x82|\xfe"))
	case "numeral":
		return literal(g.several(4, "1|0|7|10|z|F|.|e|-|+| |0x|p"))
	case "modifiers":
		return g.several(2, "-|+| |#|0") + g.pick("|||1|8|20|99|100") + g.pick("|||.|.0|.1|.3|.14|.30|.99|.100")
	case "layout":
		return literal(g.several(4, "b|B|h|H|i|I|i3|I2|i7|i9|i16|i17|l|j|f|d|n|s1|s|z|c2|c0|c|x|Xi4|X|<|>|=|!|!4|!2| |y"))
	case "list":
		items := "{" + g.several(6, "1,|2,|3,|5,|8,|-1,|2.5,") + "}"
		return fmt.Sprintf(g.pick("%s|%s|proxy(%s)|shortened(%s)|words(%s)"), items)
	case "moderate":
		return strconv.FormatFloat(g.NormFloat64()*math.Pow10(g.IntN(4)-2), 'e', -1, 64)
	case "float":
		if g.IntN(3) == 0 {
			return g.pick("0.0|1.0|0.5|1.5|2.5|-0.5|1e5|1e6|1e15|0.0001|0.00001|5e-324|1.7e308|(1/0)|(-1/0)|0.999999|1.03125")
		}
		return strconv.FormatFloat(g.NormFloat64()*math.Pow10(g.IntN(20)-10), 'e', -1, 64)
	}
	return g.pick(choices[kind])
}
