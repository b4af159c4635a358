package compiler

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
)

// A Builder is what an [Intrinsic] builds its code with. A method that expects something of a value makes the rows
// exit in which the value is different.
type Builder struct{ t *translator }

// Refuse leaves every row that gets here to the interpreter, and does not return. The message continues "the
// function is interpreted because", as in "it calls Spawn".
func (b Builder) Refuse(format string, args ...any) { b.t.refuse(format, args...) }

// Arguments returns exactly n arguments, of which the missing ones are nil. It expects any others to be nil.
func (b Builder) Arguments(arguments []Value, n int) []Value {
	if len(arguments) > n && slices.ContainsFunc(arguments[n:], func(v Value) bool { return !v.IsNil() }) {
		b.Refuse("it passes too many arguments")
	}
	return padded(arguments, n)[:n]
}

// Constant returns a value that never changes.
func (b Builder) Constant(lv lua.LValue) Value { return b.t.constant(lv) }

// Number expects a number.
func (b Builder) Number(v Value) Value { return b.t.number(v) }

// Entity expects a living entity.
func (b Builder) Entity(v Value) Value { return b.t.entity(v) }

// Resolve turns a value from outside into the tuple, the entity or the component that it is likely to be.
func (b Builder) Resolve(v Value) Value { return b.t.resolve(v) }

// Text returns a value that is the same string in every row and every run, if it is one.
func (b Builder) Text(v Value) (text string, isText bool) {
	s, isText := b.t.fixedValue(v).(lua.LString)
	return string(s), isText
}

// ComponentNamed expects a fixed string that names a component.
func (b Builder) ComponentNamed(name Value) *ecs.Component {
	text, isText := b.Text(name)
	if !isText {
		b.Refuse("it names a component by something other than a fixed string")
	}
	c, err := b.t.host.World.Component(text)
	if err != nil {
		b.Refuse("%v", err)
	}
	return c
}

// Has returns whether an entity has a component.
func (b Builder) Has(entity Value, c *ecs.Component) Value {
	if entity = b.Entity(entity); b.t.isOwn(entity, c) {
		return b.Constant(lua.LTrue)
	}
	return Value{at: b.t.addOnce(step{op: opHas, a: entity.at, field: b.t.fieldOf(c, nil)}, ""), types: tBool}
}

// Component returns the value of a component, and expects the entity to have it.
func (b Builder) Component(entity Value, c *ecs.Component) Value {
	return b.t.present(b.t.optionalComponent(b.Entity(entity), c))
}

// Index returns holder[key].
func (b Builder) Index(holder Value, key lua.LValue) Value { return b.t.index(holder, b.Constant(key)) }

// Size returns how many keys a small table has. It expects a table that the function has made, or a fixed outer one.
func (b Builder) Size(table Value) (keys int) {
	if outer, isOuter := b.t.fixedValue(table).(*lua.LTable); isOuter {
		if n, isPlain := b.t.input(source{holder: outer}).value.(size); isPlain {
			return int(n.LNumber)
		}
	}
	if table.kind != record {
		b.Refuse("it passes options that are not a fixed table")
	}
	for _, part := range b.t.present(table).parts {
		keys += int(bit(!part.IsNil()))
	}
	return keys
}

// Tuple returns a new object of a class with Fields.
func (b Builder) Tuple(class *Class, numbers ...Value) Value {
	return b.t.opaque(form{kind: tuple, class: class}, numbers...)
}

// Shared returns a tuple as a copy of an object from outside, which must not be changed.
func (b Builder) Shared(tuple Value) Value {
	tuple.unshared = false
	return tuple
}

// Fields expects an object of a class with Fields, and returns its numbers.
func (b Builder) Fields(class *Class, v Value) []Value {
	if v = b.Resolve(v); v.kind == plain {
		v = class.Unpack(b, v, nil)
	}
	if v.Class() != class {
		b.Refuse("it mixes a vector with something else")
	}
	return b.t.present(v).parts
}

var signedOperations = map[rune]op{'+': opSignedAdd, '-': opSignedSubtract, '*': opSignedMultiply, '/': opSignedDivide}

// Calculate applies one of Go's operators + - * and / to two numbers.
func (b Builder) Calculate(x Value, operator rune, y Value) Value {
	return numberIn(b.t.apply(signedOperations[operator], b.Number(x).at, b.Number(y).at))
}

var resultTypes = [...]types{Number: tNumber, Bool: tBool, EntityOrNil: tEntity | tNil, Entities: tForm}

// Call calls a Go function, and returns its results.
func (b Builder) Call(native Native, arguments ...Value) []Value {
	t, call := b.t, &nativeCall{Native: native}
	for _, v := range arguments {
		if v.kind != plain {
			b.Refuse("%s", native.Failure)
		}
		call.arguments = append(call.arguments, v.at)
	}
	if native.Ordered {
		t.needOrder()
	}
	results := make([]Value, native.Results)
	for i := range results {
		results[i] = Value{at: t.newRegister(), types: resultTypes[native.Gives]}
		if native.Gives == Entities {
			results[i].kind = entityList
		}
	}
	t.emit(step{op: opNative, out: register(len(t.registers) - len(results)), native: call, target: t.newExit(native.Failure)})
	return results
}

// Query returns an iterator that gives each entity of a list, which a Native has made, and some of its components.
func (b Builder) Query(entities Value, components []*ecs.Component) Value {
	entities.form = form{kind: queryLoop}
	for _, c := range components {
		entities.parts = append(entities.parts, b.t.opaque(form{kind: component, component: c}))
	}
	return entities
}

// IsOuter reports whether a value is a fixed table from outside the function.
func (b Builder) IsOuter(v Value) bool {
	_, isTable := b.t.fixedValue(v).(*lua.LTable)
	return isTable
}
