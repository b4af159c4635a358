package vm

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
	"github.com/tickwire/tickwire/scripting/internal/lua/stdlib"
	"github.com/tickwire/tickwire/scripting/internal/lua/syntax"
)

// operators has the Go functions that bytecode calls for operators that the VM lacks. The functions are stored as
// constants of the bytecode, so no script can reach them and all states share them.
var operators = map[string]*lua.LFunction{}

func init() { // The functions belong to no state.
	operators[".."] = &lua.LFunction{IsG: true, GFunction: concatenate}
	operators[syntax.ForCheck] = &lua.LFunction{IsG: true, GFunction: checkFor}
}

// OperatorOf returns the operator that a function implements, or "" for any other function.
func OperatorOf(fn *lua.LFunction) string {
	for symbol, operator := range operators {
		if operator == fn {
			return symbol
		}
	}
	return ""
}

// tryMetamethod calls the metamethod of either operand, and returns Go's nil if neither has one.
func tryMetamethod(L *lua.LState, event string, a, b lua.LValue) lua.LValue {
	handler := L.GetMetaField(a, event)
	if handler == lua.LNil {
		handler = L.GetMetaField(b, event)
	}
	if handler == lua.LNil {
		return nil
	}
	L.Push(handler)
	L.Call(result(L, a, b), 1)
	defer L.Pop(1)
	return L.Get(-1)
}

// firstNonNumber picks the operand to blame.
func firstNonNumber(a, b lua.LValue) (int, lua.LValue) {
	if a.Type() != lua.LTNumber {
		return 0, a
	}
	return 1, b
}

// concatenate works from the right, and joins each run of strings and numbers at once.
func concatenate(L *lua.LState) int {
	last := L.GetTop()
	for last > 1 {
		first := last + 1
		for first > 1 && lua.LVCanConvToString(L.Get(first-1)) {
			first--
		}
		if first < last {
			L.Replace(first, joinRun(L, first, last))
			last = first
		} else {
			last--
			L.Replace(last, concatenateObjects(L, last))
		}
	}
	return result(L, L.Get(1))
}

func joinRun(L *lua.LState, first, last int) lua.LValue {
	const formatCost = 10
	parts, size := make([]string, 0, 8), 0
	for i := first; i <= last; i++ {
		text, isText := L.Get(i).(lua.LString)
		if !isText {
			Charge(L, formatCost)
			text = lua.LString(FormatNumber(float64(L.Get(i).(lua.LNumber))))
		}
		parts, size = append(parts, string(text)), size+len(text)
	}
	Allocate(L, size)
	return lua.LString(strings.Join(parts, ""))
}

func concatenateObjects(L *lua.LState, left int) lua.LValue {
	value := tryMetamethod(L, "__concat", L.Get(left), L.Get(left+1))
	if value == nil {
		culprit := left
		if lua.LVCanConvToString(L.Get(left)) {
			culprit++
		}
		raisef(L, "%s", attempt(L, fieldsOf(L).currentFrame.Parent, "concatenate", culprit-1, L.Get(culprit)))
	}
	return value
}

func checkFor(L *lua.LState) int {
	limit, step, start := forValue(L, 2, "limit"), forValue(L, 3, "step"), forValue(L, 1, "initial value")
	if step == 0 {
		raisef(L, "'for' step is zero")
	}
	if runs := step > 0 && start <= limit || step < 0 && start >= limit; !runs {
		return 0
	}
	if math.Abs(start) >= numeric.SafeLimit/2 || math.Abs(limit) == numeric.SafeLimit {
		endAtLargestInteger(L, start, limit, step)
	}
	return 3
}

// endAtLargestInteger adjusts a for loop that counts up to math.maxinteger or down to math.mininteger. The next
// value after such a limit is rounded back to the limit, so the loop would otherwise never end.
func endAtLargestInteger(L *lua.LState, start, limit, step float64) {
	isWhole := start == math.Trunc(start) && step == math.Trunc(step) && numeric.IsSafe(step)
	if isWhole && math.Abs(start) <= numeric.SafeLimit && math.Abs(limit) == numeric.SafeLimit {
		last := int64(limit) - (int64(limit)-int64(start))%int64(step)
		L.Replace(2, lua.LNumber(last))
		if math.Abs(step) == 1 && math.Abs(limit-start) <= numeric.SafeLimit/2 {
			// The step grows by the smallest possible amount. Sums of this size are rounded to whole numbers, so
			// only the sum past the limit changes, and that ends the loop.
			L.Replace(3, lua.LNumber(math.Nextafter(step, 2*step)))
		}
	} else if start+step == start && !math.IsInf(start, 0) {
		raisef(L, "'for' step is too small to change the initial value %s, since a number has 53 bits", FormatNumber(start))
	}
}

// forValue converts argument n to a number, both on the stack and as its result.
func forValue(L *lua.LState, n int, what string) float64 {
	value := L.Get(n)
	number, ok := coerce(L, value)
	if !ok {
		raisef(L, "bad 'for' %s (number expected, got %s)", what, stdlib.TypeName(L, value))
	}
	if value.Type() == lua.LTString {
		L.Replace(n, lua.LNumber(number))
	}
	return number
}
