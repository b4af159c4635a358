package compiler

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
)

// types is a set of the types that a value may have.
type types uint8

const (
	tNil types = 1 << iota
	tFalse
	tTrue
	tNumber
	tEntity // a living entity
	tName   // a string among the program's constants, which is equal only to the same box
	tObject // any string, table, function or userdata
	tForm   // what the value's form says

	tFalsy = tNil | tFalse
	tBool  = tFalse | tTrue
	tAny   = tForm - 1
)

func (t types) within(others types) bool { return t&^others == 0 }

type formKind uint8

const (
	plain      formKind = iota // the register holds the whole value
	component                  // the register holds the entity
	listField                  // the register holds the entity
	entityList                 // what World:Near returns
	record                     // a table that the function has made; parts has the value of each key
	tuple                      // a value of a class with Fields, such as a vector; parts has its numbers
	member                     // a function or a method of a class
	itemLoop                   // the iterator of ipairs; its one part is the list
	keyLoop                    // the iterator of pairs; its one part is the table
	queryLoop                  // the iterator of a query; the register holds an entity list, and parts has the components
	mixed                      // of different forms on different paths, so only its truth is known
)

// A form describes a value that compiled code never creates.
type form struct {
	kind      formKind
	component *ecs.Component
	field     *ecs.Field
	class     *Class
	name      string // of a member
	isMethod  bool
}

// A Value is what the translator knows about a Lua value at one place in a function.
type Value struct {
	at    register
	types types
	form
	keys  []lua.LValue // of a record
	parts []Value

	// unshared says that no other variable refers to this record or tuple, so setting a part affects only this Value.
	unshared bool
	// sample is a value that this one is likely to resemble, or nil. It only decides which types the code expects.
	sample lua.LValue
}

var nilValue = Value{types: tNil}

func numberIn(r register) Value { return Value{at: r, types: tNumber} }

// IsNil reports whether the value is nil in every row.
func (v Value) IsNil() bool { return v.types == tNil }

// IsEntity reports whether the value is an entity in the rows where it is not nil.
func (v Value) IsEntity() bool { return v.types&^tNil == tEntity }

// Class returns the class of a value that [Builder.Tuple] has made, or else nil.
func (v Value) Class() *Class {
	if v.kind != tuple {
		return nil
	}
	return v.class
}

// narrowed returns the value as it is in the rows where it has one of some types.
func (v Value) narrowed(to types) Value {
	if v.types &= to; v.types&tForm == 0 {
		return Value{at: v.at, types: v.types, sample: v.sample}
	}
	return v
}

// unsettled is the register of a value that is in different registers on different paths.
const unsettled register = -1

// widen returns a value that describes both a and b.
func widen(a, b Value) Value {
	w := a
	switch {
	case b.types.within(tFalsy):
	case a.types.within(tFalsy):
		w = b
	case !a.isShapedLike(b):
		w = Value{form: form{kind: mixed}}
	default:
		w.unshared = a.unshared && b.unshared
		if len(a.parts) > 0 && &a.parts[0] != &b.parts[0] {
			w.parts = make([]Value, len(a.parts))
			for i := range w.parts {
				w.parts[i] = widen(a.parts[i], b.parts[i])
			}
		}
	}
	if w.at, w.types = a.at, a.types|b.types; a.at != b.at {
		w.at = unsettled
	}
	if w.sample == nil {
		w.sample = b.sample
	}
	return w
}

func (v Value) isShapedLike(other Value) bool {
	return v.form == other.form && len(v.parts) == len(other.parts) && slices.Equal(v.keys, other.keys)
}

// mapRegisters returns a copy of v in which change has replaced the register of the value and of each part.
func (v Value) mapRegisters(change func(register) register) Value {
	v.at, v.parts = change(v.at), slices.Clone(v.parts)
	for i, part := range v.parts {
		v.parts[i] = part.mapRegisters(change)
	}
	return v
}
