package compiler

import (
	"cmp"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
	"github.com/tickwire/tickwire/scripting/internal/lua/syntax"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// results is what a call returns.
type results struct {
	values []Value
	uneven bool // some paths return fewer values, and the others have been filled with nil
}

func (t *translator) call(callee Value, arguments []Value) results {
	callee = t.resolve(t.present(callee))
	if intrinsic := t.intrinsic(callee); intrinsic != nil {
		return results{values: []Value{intrinsic(Builder{t}, arguments)}}
	}
	fn, isFunction := t.fixedValue(callee).(*lua.LFunction)
	switch {
	case !isFunction:
		t.refuse("it calls something that is not a fixed function")
	case fn.IsG:
		return results{values: t.callLibrary(fn, arguments)}
	}
	returns, r := t.inline(fn, arguments)
	if !returns {
		panic(deadEnd{})
	}
	return r
}

func (t *translator) intrinsic(callee Value) Intrinsic {
	switch {
	case callee.kind == member && callee.isMethod:
		return callee.class.Methods[callee.name]
	case callee.kind == member:
		return callee.class.Functions[callee.name]
	}
	if class := t.host.classOf(t.fixedValue(callee)); class != nil {
		return class.Operators["__call"]
	}
	return nil
}

// callLibrary translates a call of a function that is written in Go.
func (t *translator) callLibrary(fn *lua.LFunction, arguments []Value) []Value {
	pure := numeric.PureOf(fn)
	switch operator := vm.OperatorOf(fn); {
	case operator == syntax.ForCheck && len(arguments) == 3:
		return t.checkFor(arguments[0], arguments[1], arguments[2])
	case operator == "..":
		t.refuse("it joins strings")
	case len(arguments) == 1 && (fn == t.host.ipairs || fn == t.host.pairs && arguments[0].kind == entityList):
		return t.startLoop(itemLoop, arguments[0])
	case len(arguments) == 1 && fn == t.host.pairs && arguments[0].kind == plain:
		t.nextPlace(arguments[0], t.constantNumber(0)) // The call itself may run __pairs.
		return t.startLoop(keyLoop, arguments[0])
	case pure == nil:
		t.refuse("it calls %s", cmp.Or(t.names[fn], "a function that does more than calculate"))
	}
	// math.min and math.max return a lone argument of any type. Treating that argument as a number would hide
	// paths from the translator that the interpreter then follows.
	if fast := fastPures[pure.Name]; len(arguments) == 1 && (fast == opMin || fast == opMax) {
		return slices.Clone(arguments)
	}
	numbers := make([]Value, len(arguments))
	for i, argument := range arguments {
		numbers[i] = t.number(argument)
	}
	return []Value{t.calculate(pure, numbers, true)}
}

// method returns what object:key calls.
func (t *translator) method(object, key Value) Value {
	name, _ := t.fixedValue(key).(lua.LString)
	class := t.classOf(object)
	if _, isTable := object.sample.(*lua.LTable); class == nil && (isTable || object.kind == record) {
		return t.index(object, key)
	}
	if class == nil && object.kind == plain {
		class = t.host.Classes[entityClass]
	}
	if class == nil || class.Methods[string(name)] == nil {
		t.refuse("it calls %s", keyName(name))
	}
	if class == t.host.Classes[entityClass] {
		t.entity(object)
	}
	t.present(object)
	return t.opaque(form{kind: member, class: class, name: string(name), isMethod: true})
}

// classOf returns the class of a value that has been resolved, or nil.
func (t *translator) classOf(v Value) *Class {
	switch {
	case v.kind == tuple:
		return v.class
	case v.IsEntity():
		return t.host.Classes[entityClass]
	}
	return t.host.classOf(t.fixedValue(v))
}

// resolve is for a value that is about to be used, and whose type is not known. If its sample is a function or an
// object of the API, resolve makes the rows exit in which the value is not like the sample.
func (t *translator) resolve(v Value) Value {
	if v.kind != plain || v.types&tObject == 0 {
		return v
	}
	_, isFunction := v.sample.(*lua.LFunction)
	switch class := t.host.classOf(v.sample); {
	case class != nil && class.Unpack != nil:
		return class.Unpack(Builder{t}, v, v.sample)
	case (class != nil || isFunction) && t.fixedValue(v) == nil:
		like := t.constant(v.sample)
		t.require(t.equal(v, like), "it uses a function or an object that varies")
		return like
	}
	return v
}
