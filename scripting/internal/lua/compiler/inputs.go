package compiler

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// An input is something that the function reads from outside. A compiled function
// changes nothing out there, so an input holds still during a run. Between runs a
// number may change freely; any other change means compiling again.
type input struct {
	source
	value lua.LValue
}

// A source is an upvalue, or else a member of a table or of a [vm.Peeker].
type source struct {
	upvalue     *lua.Upvalue
	holder, key lua.LValue
}

// read returns Go's nil if the value cannot be had without running a metamethod.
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

// refresh reads every input again, and reports whether the program still holds.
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

func isNumber(lv lua.LValue) bool {
	_, is := lv.(lua.LNumber)
	return is
}

// outside returns the value of a source, and notes it as an input.
func (t *translator) outside(s source) value {
	i := 0
	for i < len(t.inputs) && t.inputs[i].source != s {
		i++
	}
	if i == len(t.inputs) {
		t.inputs = append(t.inputs, input{s, s.read()})
	}
	switch lv := t.inputs[i].value; {
	case lv == nil:
		t.refuse("it reads %s, which is not a plain value of a table", keyName(s.key))
	case !isNumber(lv):
		return t.constantValue(lv)
	}
	return numberValue(t.add(step{op: opInput, bits: uint64(i)}))
}
