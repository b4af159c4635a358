package compiler

import (
	"cmp"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
)

const missingComponent = "it uses a component that the entity does not have"

// fieldUses is the part of a translator that keeps track of fields.
//
// A program that can run in blocks holds the row's own fields like variables: it loads them first, and stores them
// last. An ordered program does so only with the fields that it never writes, since a neighbour or a reference may be
// the row's own entity.
type fieldUses struct {
	owners    map[register]register // the entity of each result of opComponent
	unrounded map[register]register // the operand of each result of opToFloat
	loads     []heldField           // the fields that are held
}

type fieldKey struct {
	component *ecs.Component
	field     *ecs.Field
}

type heldField struct {
	field *field
	value Value // as the row starts
}

var fieldTypes = [...]types{
	ecs.Bool: tBool, ecs.Int: tNumber, ecs.Float: tNumber, ecs.Double: tNumber,
	ecs.String: tObject, ecs.Enum: tName, ecs.Ref: tEntity | tNil,
}

func (f *field) valueIn(r register) Value {
	v := Value{at: r, types: fieldTypes[f.Kind]}
	if f.Kind == ecs.Enum && len(f.Values) > 0 {
		v.sample = lua.LString(f.Values[0])
	}
	return v
}

func (f *field) String() string { return f.component.Name() + "." + f.Name }

// fieldOf returns the one field that steps use for a field of a component, or for a component if f is nil.
func (t *translator) fieldOf(c *ecs.Component, f *ecs.Field) *field {
	found := t.fields[fieldKey{c, f}]
	if found == nil {
		found = &field{component: c, Field: f, number: len(t.fields)}
		for i := 0; f != nil && i < len(f.Values); i++ {
			found.names = append(found.names, t.boxObject(lua.LString(f.Values[i])))
		}
		t.fields[fieldKey{c, f}] = found
	}
	return found
}

func (t *translator) fieldNamed(c *ecs.Component, name lua.LString) *field {
	f, err := c.Schema().Field(string(name))
	if err != nil {
		t.refuse("%v", err)
	}
	return t.fieldOf(c, f)
}

// componentOf returns the component of an entity that is known to have it.
func (t *translator) componentOf(e Value, c *ecs.Component) Value {
	return Value{at: e.at, types: tForm, form: form{kind: component, component: c}}
}

// isOwn reports whether e is the row's entity, and the query says that it has c.
func (t *translator) isOwn(e Value, c *ecs.Component) bool {
	return e.at == t.self.at && slices.Contains(t.rule.Filter.With, c)
}

// optionalComponent returns the component of an entity, or nil in the rows where the entity lacks it.
func (t *translator) optionalComponent(e Value, c *ecs.Component) Value {
	v := t.componentOf(e, c)
	if t.isOwn(e, c) {
		return v
	}
	if mayGain := t.host.MayGain; mayGain != nil {
		Builder{t}.Call(Native{Failure: missingComponent, Results: 1, Run: func(call *Call) bool {
			return call.m.locate(call.In[0], c) || !mayGain(call.Entity(0))
		}}, e)
	}
	v.at, v.types = t.addOnce(step{op: opComponent, a: e.at, field: t.fieldOf(c, nil)}, ""), tForm|tNil
	t.owners[v.at] = e.at
	return v
}

// allHeld returns the values on a path of all the fields that are held so far.
func (t *translator) allHeld(p *path) []Value {
	values := slices.Clone(p.held)
	for _, l := range t.loads[len(values):] {
		values = append(values, l.value)
	}
	return values
}

// hold returns the place of one of the row's fields among those that are held.
func (t *translator) hold(f *field) int {
	i := slices.IndexFunc(t.loads, func(l heldField) bool { return l.field == f })
	if i < 0 {
		i, t.loads = len(t.loads), append(t.loads, heldField{f, f.valueIn(t.newRegister())})
		t.emitIn(t.entry, step{op: opLoad, out: t.loads[i].value.at, field: f})
	}
	return i
}

func (t *translator) readField(c Value, f *field) Value {
	if f.Send == ecs.SendNever && t.rule.ReportsHidden {
		t.refuse("it reads %s, which clients do not get", f)
	}
	// opRead finds out for itself whether the entity has the component, so opComponent may turn out to be unused.
	read := step{op: opRead, a: cmp.Or(t.owners[c.at], c.at), field: f}
	switch isOwn := t.isOwn(c, f.component); {
	case f.List:
		return Value{at: t.present(c).at, types: tForm, form: form{kind: listField, component: f.component, field: f.Field}}
	case isOwn && t.ordered && t.written[f.Field]:
		return f.valueIn(t.add(step{op: opLoad, field: f}, ""))
	case isOwn:
		i := t.hold(f)
		return t.allHeld(t.path)[i]
	case t.written[f.Field]:
		t.needOrder()
		return f.valueIn(t.add(read, missingComponent))
	}
	return f.valueIn(t.addOnce(read, missingComponent))
}

func (t *translator) readItem(list, index Value) Value {
	f := t.fieldOf(list.component, list.field)
	item := f.valueIn(t.addOnce(step{op: opItem, a: list.at, b: index.at, field: f}, missingComponent))
	item.types |= tNil
	return item
}

func (t *translator) writeField(c Value, f *field, v Value) {
	v = t.storable(f, v)
	t.grown, t.written[f.Field] = t.grown || !t.written[f.Field], true
	if !t.isOwn(c, f.component) || f.Kind == ecs.Ref || f.component.LogsWrites() {
		t.needOrder()
	}
	if t.needsOrder {
		t.requireStorable(f, v)
		t.add(step{op: opWrite, a: c.at, b: v.at, field: f}, missingComponent)
		return
	}
	i := t.hold(f)
	t.held = t.allHeld(t.path)
	t.held[i] = v
}

// storable returns a value as a field would hold it, and makes the rows exit in which the field would refuse it.
func (t *translator) storable(f *field, v Value) Value {
	reason := fmt.Sprintf("it sets %s to something that does not fit the type %s", f, f.Type())
	wanted := fieldTypes[f.Kind]
	switch {
	case f.List || f.Kind == ecs.String:
		t.refuse("it sets %s, which is of type %s", f, f.Type())
	case v.kind != plain:
		t.refuse("%s", reason)
	case wanted == tNumber:
		v = t.expect(v, tNumber, condition{opEqual, v, v}, reason)
	case f.Kind == ecs.Enum:
		if name, isName := t.fixedValue(v).(lua.LString); isName && slices.Contains(f.Values, string(name)) {
			return v
		}
		return f.valueIn(t.addOnce(step{op: opToEnum, a: v.at, field: f}, reason))
	case v.types.within(wanted):
	case f.Kind == ecs.Bool:
		asBool := t.choose(truthy(v), t.constant(lua.LTrue), t.constant(lua.LFalse))
		t.require(condition{opSame, v, asBool}, reason)
		return asBool
	default:
		t.require(condition{op: opIsEntity, a: t.choose(condition{opSame, v, nilValue}, t.self, v)}, reason)
		return v.narrowed(wanted)
	}
	switch f.Kind {
	case ecs.Float:
		rounded := t.apply(opToFloat, v.at, v.at)
		t.unrounded[rounded] = v.at
		return numberIn(rounded)
	case ecs.Int:
		whole := numberIn(t.apply(opToInt, v.at, v.at))
		t.require(condition{opEqual, whole, v}, reason)
		return whole
	}
	return v
}

// requireStorable makes the rows exit that would store a NaN.
func (t *translator) requireStorable(f *field, v Value) {
	if f.Kind == ecs.Float || f.Kind == ecs.Double {
		t.addOnce(step{op: opEqual, a: v.at, b: v.at}, fmt.Sprintf("it sets %s to NaN", f))
	}
}

// storeHeld ends the program, by storing the held fields that have changed.
func (t *translator) storeHeld() {
	var steps []step
	for i, v := range t.allHeld(t.path) {
		if f := t.loads[i].field; v.at != t.loads[i].value.at {
			if f.Kind == ecs.Float { // The store rounds too, so opToFloat may turn out to be unused.
				v.at = cmp.Or(t.unrounded[v.at], v.at)
			}
			t.requireStorable(f, v)
			steps = append(steps, step{op: opStore, b: v.at, field: f})
			if !slices.Contains(t.stored, f.component) {
				t.stored = append(t.stored, f.component)
			}
		}
	}
	t.leaveFor(nil, t.follow(t.segment), append(steps, step{op: opReturn}))
}
