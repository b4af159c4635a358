package compiler

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// An input is a value that the function reads from outside itself, by a fixed name. Compiled code changes no such
// value.
//
// The program takes a number from a register, so a number may change freely. Anything else is compiled in as a
// constant at first, which resolves calls and drops branches. Once such an input has changed, it counts as varying:
// the function is compiled again, and then takes whatever the input holds from a register too.
type input struct {
	source
	value lua.LValue
	at    register // none for a constant
	types types    // what the register may hold
}

// A source is an upvalue, a member of a table or of a [vm.Peeker], or without a key the size of a table.
type source struct {
	upvalue     *lua.Upvalue
	holder, key lua.LValue
}

// A size is the number of keys of a table. It is an input's value that must not change.
type size struct{ lua.LNumber }

// read returns the source's value, or Go's nil if getting the value would run a metamethod.
func (s source) read() lua.LValue {
	switch {
	case s.holder == nil:
		return s.upvalue.Value()
	case s.key != nil:
		return peek(s.holder, s.key)
	}
	table, keys := s.holder.(*lua.LTable), size{}
	for range vm.Pairs(table) {
		if keys.LNumber++; keys.LNumber > maxRecordKeys {
			return nil
		}
	}
	if table.Metatable != lua.LNil {
		return nil
	}
	return keys
}

type inputs []input

// refresh reads every input again, and reports whether the compiled program is still valid. It adds the inputs that
// have outgrown the program to varying. A function is left out, since only a constant function can be inlined.
func (in inputs) refresh(varying map[source]bool) (valid bool) {
	valid = true
	for i := range in {
		now := in[i].read()
		_, isNumber := now.(lua.LNumber)
		if now == in[i].value || now != nil && in[i].types == tAny || isNumber && in[i].types == tNumber {
			in[i].value = now
			continue
		}
		if _, isFunction := now.(*lua.LFunction); !isFunction {
			varying[in[i].source] = true
		}
		valid = false
	}
	return valid
}

// input returns the input of a source, which it adds if it is new.
func (t *translator) input(s source) input {
	if i := slices.IndexFunc(t.inputs, func(in input) bool { return in.source == s }); i >= 0 {
		return t.inputs[i]
	}
	in := input{source: s, value: s.read()}
	_, isNumber := in.value.(lua.LNumber)
	class := t.host.classOf(in.value)
	switch {
	case in.value == nil || s.key == nil && s.upvalue == nil:
	case t.varying[s], class != nil && class.Unpack != nil, s.upvalue != nil && in.value == lua.LNil:
		in.types = tAny
	case isNumber:
		in.types = tNumber
	}
	if in.types != 0 {
		in.at = t.newRegister()
		t.uniform[in.at] = true
	}
	t.inputs = append(t.inputs, in)
	return in
}

// outside returns the value of a source.
func (t *translator) outside(s source) Value {
	in := t.input(s)
	if in.value == nil {
		t.refuse("it reads %s, which is not a plain value of a table", keyName(s.key))
	}
	if in.at == none {
		v := t.constant(in.value)
		if s.key != nil && len(t.names[s.holder]) < maxTextLength {
			t.names[in.value] = strings.TrimPrefix(t.names[s.holder]+"."+keyName(s.key), ".")
		}
		return v
	}
	v := Value{at: in.at, types: in.types}
	if in.value != lua.LNil {
		v.sample = in.value
	}
	if class := t.host.classOf(in.value); class != nil && len(class.Fields) > 0 {
		return t.resolve(v) // As a tuple, the value can share a variable with the tuples that the function makes.
	}
	return v
}
