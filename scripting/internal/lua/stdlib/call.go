package stdlib

import (
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// These constants set the charges for work and memory. One instruction stands for about 30 ns.
const (
	copiedPerOne  = 64 // bytes that are copied, compared or searched in bulk
	scannedPerOne = 8  // bytes that a loop looks at one by one
	numberCost    = 8  // to print or parse a number
	slotBytes     = 32 // a value in a table or on the stack, with its box
	tableBytes    = 256
)

type function struct {
	*Library
	name string
}

// A call is a running call of a library function, with helpers that read its arguments and charge its
// work.
type call struct {
	L *lua.LState
	*function
	args int // the number of arguments; the stack above them holds work in progress
}

func (c call) charge(instructions int) {
	if instructions > 0 {
		c.host.Charge(c.L, instructions)
	}
}

// allocate counts memory that is about to be taken. It accepts any size, so a caller that multiplies sizes only has
// to keep the product from overflowing.
func (c call) allocate(bytes int64) { c.host.Allocate(c.L, int(min(bytes, math.MaxInt32))) }

func (c call) fail(format string, args ...any) { c.host.Raise(c.L, fmt.Errorf(format, args...)) }

// require raises an error about argument n unless ok is true.
func (c call) require(ok bool, n int, problem string) {
	if !ok {
		c.badArgument(n, problem)
	}
}

func (c call) badArgument(n int, problem string) {
	if c.host.IsMethodCall(c.L) {
		if n--; n == 0 {
			c.fail("calling '%s' on bad self (%s)", c.name, problem)
		}
	}
	c.fail("bad argument #%d to '%s' (%s)", n, c.name, problem)
}

func (c call) wrongType(n int, expected string) {
	got := "no value"
	if n <= c.args {
		got = TypeName(c.L, c.arg(n))
	}
	c.badArgument(n, expected+" expected, got "+got)
}

// TypeName returns what errors call the type of a value: the __name of its metatable, if it has one.
func TypeName(L *lua.LState, value lua.LValue) string {
	const maxName = 200 // This bounds what a script can put into a message.
	if name, ok := L.GetMetaField(value, "__name").(lua.LString); ok {
		return string(name[:min(len(name), maxName)])
	}
	return value.Type().String()
}

func (c call) arg(n int) lua.LValue {
	if n > c.args {
		return lua.LNil
	}
	return c.L.Get(n)
}

func (c call) absent(n int) bool { return IsNil(c.arg(n)) }

func (c call) value(n int) lua.LValue {
	c.require(n <= c.args, n, "value expected")
	return c.arg(n)
}

// toNumber converts a value to a number, as arithmetic does.
func (c call) toNumber(value lua.LValue) (float64, bool) {
	switch value := value.(type) {
	case lua.LNumber:
		return float64(value), true
	case lua.LString:
		c.charge(numberCost + len(value)/2)
		return c.host.ParseNumber(string(value))
	}
	return 0, false
}

func (c call) number(n int) float64 {
	number, ok := c.toNumber(c.arg(n))
	if !ok {
		c.wrongType(n, "number")
	}
	return number
}

// isInteger reports whether C Lua could hold the number as an integer.
func isInteger(x float64) bool { return x == math.Trunc(x) && x >= -(1<<63) && x < 1<<63 }

func (c call) integer(n int) int64 {
	number := c.number(n)
	c.require(isInteger(number), n, "number has no integer representation")
	return int64(number)
}

// isExact reports whether a number is whole and at most 2^53 in size, so that it is not taken for a rounded
// integer.
func isExact(x float64) bool { return x == math.Trunc(x) && math.Abs(x) <= numeric.SafeLimit }

// exactInteger reads an integer argument for a function whose result depends on all of the argument's bits. It
// raises an error for a number that may have been rounded.
func (c call) exactInteger(n int) int64 {
	number := c.integer(n)
	c.require(isExact(float64(number)), n, "number is past 2^53, so its low bits may be lost")
	return number
}

// exactNumber converts an integer to a Lua number, and raises an error if the conversion would round it.
func (c call) exactNumber(n int64) lua.LValue {
	if x := float64(n); x == 1<<63 || int64(x) != n {
		c.fail("the integer %d does not fit into a number, which has 53 bits; read it in two parts", n)
	}
	return lua.LNumber(n)
}

func (c call) integerOr(n int, fallback int64) int64 {
	if c.absent(n) {
		return fallback
	}
	return c.integer(n)
}

// toText converts a value to a string, as concatenation does.
func (c call) toText(value lua.LValue) (string, bool) {
	switch value := value.(type) {
	case lua.LString:
		return string(value), true
	case lua.LNumber:
		c.charge(numberCost)
		return c.host.FormatNumber(float64(value)), true
	}
	return "", false
}

func (c call) text(n int) string {
	text, ok := c.toText(c.arg(n))
	if !ok {
		c.wrongType(n, "string")
	}
	return text
}

func (c call) textOr(n int, fallback string) string {
	if c.absent(n) {
		return fallback
	}
	return c.text(n)
}

func (c call) table(n int) *lua.LTable {
	table, ok := c.arg(n).(*lua.LTable)
	if !ok {
		c.wrongType(n, "table")
	}
	return table
}

func (c call) result(values ...lua.LValue) int {
	for _, value := range values {
		c.L.Push(value)
	}
	return len(values)
}

// reserve makes room for that many results. The stack would otherwise be copied at every step of its growth.
func (c call) reserve(results uint64, refusal string) {
	const few = 16
	if results <= few {
		return
	}
	top := c.L.GetTop()
	if room := max(c.L.Options.RegistryMaxSize, c.L.Options.RegistrySize) - top; results > uint64(room) {
		c.fail("%s", refusal)
	}
	c.allocate(int64(results) * slotBytes)
	c.L.SetTop(top + int(results))
	c.L.SetTop(top)
}
