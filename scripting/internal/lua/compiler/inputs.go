package compiler

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// An input is a value that the function reads from outside itself. A compiled function changes no such
// value, so an input is constant during a run. Between runs a number may change freely, and any other
// change means compiling again.
type input struct {
	source
	value lua.LValue
}

// A source is an upvalue, or else a member of a table or of a [vm.Peeker].
type source struct {
	upvalue     *lua.Upvalue
	holder, key lua.LValue
}

// read returns the source's value, or Go's nil if getting the value would run a metamethod.
func (s source) read() lua.LValue {
	switch holder := s.holder.(type) {
	case nil:
		return s.upvalue.Value()
	case *lua.LTable:
		if lv := vm.RawGet(holder, s.key); lv != lua.LNil || holder.Metatable == lua.LNil {
			return lv
		}
	case *lua.LUserData:
		peeker, canPeek := holder.Value.(vm.Peeker)
		if name, isName := s.key.(lua.LString); canPeek && isName {
			return peeker.Peek(string(name))
		}
	}
	return nil
}

type inputs []input

// refresh reads every input again, and reports whether the compiled program is still valid.
func (in inputs) refresh() bool {
	for i := range in {
		now := in[i].read()
		if now != in[i].value && (!isNumber(now) || !isNumber(in[i].value)) {
			return false
		}
		in[i].value = now
	}
	return true
}

func isNumber(lv lua.LValue) bool { return lv != nil && lv.Type() == lua.LTNumber }

// outside returns the value of a source, and notes it as an input.
func (t *translator) outside(s source) value {
	i := slices.IndexFunc(t.inputs, func(in input) bool { return in.source == s })
	if i < 0 {
		i, t.inputs = len(t.inputs), append(t.inputs, input{s, s.read()})
	}
	switch lv := t.inputs[i].value; {
	case lv == nil:
		t.refuse("it reads %s, which is not a plain value of a table", keyName(s.key))
	case !isNumber(lv):
		return t.constantValue(lv)
	}
	return numberValue(t.add(step{op: opInput, bits: uint64(i)}))
}
