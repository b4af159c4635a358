package stdlib

import (
	"fmt"
	"maps"
	"weak"

	lua "github.com/yuin/gopher-lua"
)

// serialCost is the charge for looking up an object's serial number, which makes a weak pointer.
const serialCost = 30

// ToString is Lua's tostring. It may call __tostring.
func (l *Library) ToString(L *lua.LState, value lua.LValue) string {
	return call{L: L, function: &function{l, "tostring"}}.describe(value)
}

func (c call) describe(value lua.LValue) string {
	if handler := c.L.GetMetaField(value, "__tostring"); handler != lua.LNil {
		text, ok := c.toText(c.invoke(handler, value))
		if !ok {
			c.fail("'__tostring' must return a string")
		}
		return text
	}
	if text, ok := c.toText(value); ok {
		return text
	}
	if value == lua.LNil || value.Type() == lua.LTBool {
		return value.String()
	}
	return string(c.copyOf(TypeName(c.L, value) + ": " + c.address(value)))
}

// address returns the text that replaces an object's address. Objects are numbered in the order in which
// they are first printed.
func (c call) address(value lua.LValue) string {
	c.charge(serialCost)
	var key reference
	switch value := value.(type) {
	case *lua.LTable:
		key = refer(value)
	case *lua.LFunction:
		key = refer(value)
	case *lua.LState:
		key = refer(value)
	case *lua.LUserData:
		key = refer(value)
	default:
		return "(null)"
	}
	return fmt.Sprintf("0x%08x", c.serials.of(key))
}

// A reference identifies an object without keeping it alive.
type reference interface{ isGone() bool }

type weakReference[T any] struct{ weak.Pointer[T] }

func refer[T any](object *T) reference { return weakReference[T]{weak.Make(object)} }

func (r weakReference[T]) isGone() bool { return r.Value() == nil }

// serials numbers objects. No number is used twice, so the numbers do not depend on when Go's collector
// runs.
type serials struct {
	numbers map[reference]uint64
	latest  uint64
	sweepAt int
}

func (s *serials) of(object reference) uint64 {
	if number, known := s.numbers[object]; known {
		return number
	}
	if s.numbers == nil {
		s.numbers = map[reference]uint64{}
	}
	if len(s.numbers) >= s.sweepAt {
		maps.DeleteFunc(s.numbers, func(r reference, _ uint64) bool { return r.isGone() })
		s.sweepAt = 2*len(s.numbers) + 64
	}
	s.latest++
	s.numbers[object] = s.latest
	return s.latest
}
