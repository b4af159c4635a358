package compiler

import (
	"cmp"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// maxRecordKeys is the most keys of a table that compiled code makes.
const maxRecordKeys = 16

// keyName formats a key for an obstacle's message, which must read the same on every run.
func keyName(key lua.LValue) string {
	switch {
	case key == nil:
		return "a key"
	case lua.LVCanConvToString(key):
		return fmt.Sprintf("%.64s", key)
	}
	return "[a " + key.Type().String() + "]"
}

// index translates holder[key].
func (t *translator) index(holder, key Value) Value {
	holder = t.resolve(holder)
	fixedKey := t.fixedValue(key)
	name, isName := fixedKey.(lua.LString)
	switch {
	case holder.kind == component && isName:
		return t.readField(holder, t.fieldNamed(holder.component, name))
	case (holder.kind == entityList || holder.kind == listField) && name == "Length":
		return t.length(holder)
	case holder.kind == entityList:
		return Value{at: t.addOnce(step{op: opEntity, a: t.present(holder).at, b: t.number(key).at}, ""), types: tEntity | tNil}
	case holder.kind == listField:
		return t.readItem(holder, t.number(key))
	case holder.kind == record && fixedKey != nil:
		if i := slices.Index(t.present(holder).keys, fixedKey); i >= 0 {
			return holder.parts[i]
		}
		return nilValue
	case isName && t.isLikelyEntity(holder, name):
		return t.entityMember(t.entity(holder), string(name))
	case isName && t.classOf(holder) != nil:
		return t.classMember(t.present(holder), t.classOf(holder), name)
	case holder.kind != plain || holder.types&tObject == 0 || key.kind != plain:
		t.refuse("it reads %s of something that is not a component or an outer table", keyName(fixedKey))
	case t.fixedValue(holder) != nil && fixedKey != nil:
		return t.outside(source{holder: t.fixedValue(holder), key: fixedKey})
	}
	reason := fmt.Sprintf("it reads %s of something that is not a plain table", keyName(fixedKey))
	item := Value{at: t.addOnce(step{op: opLookup, a: holder.at, b: key.at}, reason), types: tAny}
	if sampleKey := cmp.Or(key.sample, lua.LValue(lua.LNumber(1))); holder.sample != nil {
		if sample := peek(holder.sample, sampleKey); sample != lua.LNil {
			item.sample = sample
		}
	}
	return item
}

// isLikelyEntity guesses whether the holder of a member is an entity rather than a table.
func (t *translator) isLikelyEntity(holder Value, name lua.LString) bool {
	if holder.kind != plain || holder.types&tEntity == 0 || holder.sample != nil {
		return holder.IsEntity()
	}
	_, err := t.host.World.Component(string(name))
	return err == nil || holder.IsEntity()
}

func (t *translator) entityMember(e Value, name string) Value {
	if name == "id" {
		return numberIn(t.addOnce(step{op: opID, a: e.at}, ""))
	}
	c, err := t.host.World.Component(name)
	if err != nil || slices.Contains(t.host.EntityMembers, name) {
		t.refuse("it uses the entity's %s", keyName(lua.LString(name)))
	}
	return t.optionalComponent(e, c)
}

func (t *translator) classMember(object Value, class *Class, key lua.LString) Value {
	name := string(key)
	switch i := slices.Index(class.Fields, name); {
	case i >= 0:
		return object.parts[i]
	case class.Properties[name] != nil:
		return class.Properties[name](Builder{t}, []Value{object})
	case class.Functions[name] == nil:
		t.refuse("it uses %s", keyName(key))
	}
	return t.opaque(form{kind: member, class: class, name: name})
}

// length translates #v.
func (t *translator) length(v Value) Value {
	switch {
	case v.kind == entityList:
		return numberIn(t.addOnce(step{op: opCount, a: t.present(v).at}, ""))
	case v.kind == listField:
		return numberIn(t.addOnce(step{op: opItems, a: v.at, field: t.fieldOf(v.component, v.field)}, missingComponent))
	case v.kind != plain:
		t.refuse("it takes the length of something that is not a list or an outer table")
	}
	return numberIn(t.addOnce(step{op: opLength, a: v.at}, "it takes the length of something that is not a plain table"))
}

// assign translates holder[key] = item, and returns what is known of the holder afterwards.
func (t *translator) assign(holder, key, item Value) Value {
	fixedKey := t.fixedValue(key)
	name, isName := fixedKey.(lua.LString)
	_, isNumber := fixedKey.(lua.LNumber)
	if c := t.resolve(holder); c.kind == component && isName {
		t.writeField(c, t.fieldNamed(c.component, name), item)
		return holder
	}
	switch {
	case holder.kind == listField:
		t.refuse("it changes the list %s.%s", holder.component.Name(), holder.field.Name)
	case holder.kind != record && holder.kind != tuple:
		t.refuse("it sets %s of something that is not a component", keyName(fixedKey))
	case !holder.unshared:
		t.refuse("it sets %s of a table or a vector that may be in several variables", keyName(fixedKey))
	case holder.kind == tuple && slices.Contains(holder.class.Fields, string(name)):
		holder.parts = slices.Clone(t.present(holder).parts)
		holder.parts[slices.Index(holder.class.Fields, string(name))] = t.number(item)
		return holder
	case holder.kind == tuple || !isName && !(isNumber && isSmallIndex(t.registers[key.at])):
		t.refuse("it sets %s of a table or a vector", keyName(fixedKey))
	}
	return t.withKey(t.present(holder), fixedKey, item)
}

func isSmallIndex(x float64) bool { return x >= 0 && x <= maxRecordKeys }

// withKey returns a record in which a key has been set.
func (t *translator) withKey(r Value, key lua.LValue, item Value) Value {
	if len(r.keys) == maxRecordKeys || slices.ContainsFunc(item.parts, func(part Value) bool { return len(part.parts) > 0 }) {
		t.refuse("it makes a large table")
	}
	if i := slices.Index(r.keys, key); i >= 0 {
		r.parts = slices.Clone(r.parts)
		r.parts[i] = item
	} else {
		r.keys, r.parts = append(slices.Clip(r.keys), key), append(slices.Clip(r.parts), item)
	}
	return r
}
