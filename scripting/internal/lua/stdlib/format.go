package stdlib

import (
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// maxModifiers is how many bytes may stand between a % and its letter.
const maxModifiers = 20

// A directive is one % of a format string.
type directive struct {
	source           string // after the %, with the letter
	letter           byte
	flags            string
	width, precision int // precision is -1 if there is none
}

func (d directive) has(flag byte) bool { return strings.IndexByte(d.flags, flag) >= 0 }

func format(c call) int {
	template, out := c.text(1), buffer{c: c}
	for n := 1; ; {
		verbatim, rest, found := strings.Cut(template, "%")
		if out.add(verbatim); !found {
			return c.result(out.value())
		}
		c.charge(2)
		if strings.HasPrefix(rest, "%") {
			out.addByte('%')
			template = rest[1:]
			continue
		}
		n++
		c.require(n <= c.args, n, "no value")
		d := c.cutDirective(rest)
		c.convert(&out, d, n)
		template = rest[len(d.source):]
	}
}

func (c call) cutDirective(text string) directive {
	text = text[:min(len(text), maxModifiers+1)]
	modifiers := len(text) - len(strings.TrimLeft(text, "-+ #0123456789."))
	if modifiers > maxModifiers {
		c.fail("invalid format (too long)")
	}
	if modifiers == len(text) {
		return directive{source: text}
	}
	return directive{source: text[:modifiers+1], letter: text[modifiers]}
}

// modified parses a directive's flags, width and precision. The argument flags lists the flags that are allowed. A
// width and a precision have two digits at most.
func (c call) modified(d directive, flags string, takesPrecision bool) directive {
	rest := strings.TrimLeft(d.source, flags)
	d.flags, d.precision = d.source[:len(d.source)-len(rest)], -1
	if rest[0] != '0' {
		d.width, rest = cutTwoDigits(rest)
		if rest[0] == '.' && takesPrecision {
			d.precision, rest = cutTwoDigits(rest[1:])
		}
	}
	if len(rest) > 1 {
		c.fail("invalid conversion specification: '%%%s'", d.source)
	}
	return d
}

func cutTwoDigits(text string) (number int, rest string) {
	for i := 0; i < 2 && numeric.IsDigit(text[0]); i++ {
		number, text = 10*number+int(text[0]-'0'), text[1:]
	}
	return number, text
}

func (c call) convert(out *buffer, d directive, n int) {
	switch d.letter {
	case 'c':
		c.modified(d, "-", false).pad(out, "", string([]byte{byte(c.integer(n))}))
	case 'd', 'i', 'u', 'o', 'x', 'X':
		number := c.exactInteger(n)
		c.charge(numberCost)
		c.modified(d, integerFlags(d.letter), true).addInteger(out, number)
	case 'a', 'A':
		c.modified(d, "-+ #0", true).addFloat(out, c.number(n))
	case 'e', 'E', 'f', 'g', 'G':
		number := c.number(n)
		c.modified(d, "-+ #0", true).addFloat(out, number)
	case 'p':
		c.modified(d, "-", false).pad(out, "", c.pointer(c.arg(n)))
	case 'q':
		if len(d.source) > 1 {
			c.fail("specifier '%%q' cannot have modifiers")
		}
		c.quote(out, n)
	case 's':
		c.addText(out, d, n)
	default:
		c.fail("invalid conversion '%%%s' to 'format'", strings.TrimSuffix(d.source, "\x00"))
	}
}

// pointer formats %p. Userdata get no address, because the host may make a new userdata for the same thing
// at any time.
func (c call) pointer(value lua.LValue) string {
	if value.Type() == lua.LTUserData {
		value = lua.LNil
	}
	return c.address(value)
}

func (c call) addText(out *buffer, d directive, n int) {
	text := c.describe(c.arg(n))
	if len(d.source) > 1 {
		c.charge(len(text) / copiedPerOne)
		c.require(strings.IndexByte(text, 0) < 0, n, "string contains zeros")
		if d = c.modified(d, "-", true); d.precision >= 0 {
			text = text[:min(len(text), d.precision)]
		}
	}
	d.pad(out, "", text)
}

// pad adds a sign or prefix and a body, filled up to the width. Zeros go between the two.
func (d directive) pad(out *buffer, prefix, body string) {
	missing := max(d.width-len(prefix)-len(body), 0)
	if !d.has('-') && !d.has('0') {
		out.repeat(' ', missing)
	}
	out.add(prefix)
	if !d.has('-') && d.has('0') {
		out.repeat('0', missing)
	}
	out.add(body)
	if d.has('-') {
		out.repeat(' ', missing)
	}
}

// quote adds argument n as Lua source.
func (c call) quote(out *buffer, n int) {
	switch value := c.arg(n).(type) {
	case lua.LString:
		c.quoteText(out, string(value))
	case lua.LNumber:
		c.charge(numberCost)
		out.add(quoteNumber(float64(value)))
	case lua.LBool, *lua.LNilType:
		out.add(value.String())
	default:
		c.badArgument(n, "value has no literal form")
	}
}

func quoteNumber(x float64) string {
	switch {
	case math.IsNaN(x):
		return "(0/0)"
	case math.IsInf(x, 1):
		return "1e9999"
	case math.IsInf(x, -1):
		return "-1e9999"
	case isExact(x):
		return strconv.FormatInt(int64(x), 10)
	}
	return directive{}.sign(x < 0) + "0x" + hexFloat(math.Abs(x), -1)
}

func (c call) quoteText(out *buffer, text string) {
	out.addByte('"')
	for i := range len(text) {
		c.scanning(i)
		switch char := text[i]; {
		case char == '"' || char == '\\' || char == '\n':
			out.addByte('\\')
			out.addByte(char)
		case escaped['c'].has(char):
			code := strconv.Itoa(int(char))
			c.charge(1)
			if out.addByte('\\'); i+1 < len(text) && numeric.IsDigit(text[i+1]) {
				out.repeat('0', 3-len(code))
			}
			out.add(code)
		default:
			out.addByte(char)
		}
	}
	out.addByte('"')
}
