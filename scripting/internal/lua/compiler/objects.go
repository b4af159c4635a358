package compiler

// This file has what compiled code does with the interpreter's own values.

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// These limits leave the work that the interpreter charges extra for to the interpreter.
const (
	maxDelegates  = 4   // how many __index tables a lookup follows
	maxTextLength = 256 // of a key, or of a string that is compared
)

// peek returns holder[key], or Go's nil if getting the value would run a metamethod or raise an error.
func peek(holder, key lua.LValue) lua.LValue {
	for range maxDelegates {
		switch h := holder.(type) {
		case *lua.LTable:
			meta, hasMeta := h.Metatable.(*lua.LTable)
			if lv := vm.RawGet(h, key); lv != lua.LNil || !hasMeta {
				return lv
			}
			if holder = meta.RawGetString("__index"); holder == lua.LNil {
				return lua.LNil
			}
		case *lua.LUserData:
			peeker, canPeek := h.Value.(vm.Peeker)
			if name, isName := key.(lua.LString); canPeek && isName {
				return peeker.Peek(string(name))
			}
			return nil
		}
	}
	return nil
}

// box returns a Lua value as a register holds it.
func (m *rowMachine) box(lv lua.LValue) float64 {
	switch lv := lv.(type) {
	case lua.LNumber:
		return boxNumber(float64(lv))
	case lua.LBool:
		return boxBool(bool(lv))
	case *lua.LNilType:
		return boxNil()
	case *lua.LUserData:
		if e := m.host.EntityOf(lv); m.world.Alive(e) {
			return box(tagEntity, int(e.Index()))
		}
	}
	m.objects = append(m.objects, lv)
	return box(tagObject, len(m.objects)-1)
}

// boxEntity returns the box of an entity, or nil if the entity is gone.
func (m *rowMachine) boxEntity(e ecs.Entity) float64 {
	if !m.world.Alive(e) {
		return boxNil()
	}
	return box(tagEntity, int(e.Index()))
}

// entity returns the entity in a box, or None.
func (m *rowMachine) entity(x float64) ecs.Entity {
	if !hasTag(x, tagEntity) {
		return ecs.None
	}
	return m.world.EntityAt(uint32(payload(x)))
}

// object returns the object in a box, or Lua's nil.
func (m *rowMachine) object(x float64) lua.LValue {
	if !hasTag(x, tagObject) {
		return lua.LNil
	}
	return m.objects[payload(x)]
}

func isLongText(lv lua.LValue) bool {
	text, _ := lv.(lua.LString)
	return len(text) > maxTextLength
}

func (m *rowMachine) lookUp(holder, key float64) (item float64, succeeded bool) {
	h := m.object(holder)
	if table, isTable := h.(*lua.LTable); isTable {
		if i, isIndex := indexUpTo(key, math.MaxInt32); isIndex {
			if lv := table.RawGetInt(i + 1); lv != lua.LNil {
				return m.box(lv), true
			}
		}
	}
	var k lua.LValue
	switch {
	case !math.IsNaN(key):
		k = lua.LNumber(key)
	case hasTag(key, tagEntity):
		k = m.host.LuaEntity(m.entity(key))
	case isSame(key, boxBool(isTruthy(key))):
		k = lua.LBool(isTruthy(key))
	default: // No table has nil or NaN as a key.
		if k = m.object(key); isLongText(k) {
			return 0, false
		}
	}
	if lv := peek(h, k); lv != nil {
		return m.box(lv), true
	}
	return 0, false
}

func (m *rowMachine) length(x float64) (length float64, succeeded bool) {
	switch object := m.object(x).(type) {
	case lua.LString:
		return float64(len(object)), true
	case *lua.LTable:
		if !handles(object, "__len") {
			return float64(vm.RawLength(m.call.L, object)), true
		}
	}
	return 0, false
}

func (m *rowMachine) nextPlace(x, place float64) (next float64, succeeded bool) {
	table, isTable := m.object(x).(*lua.LTable)
	if !isTable || handles(table, "__pairs") {
		return 0, false
	}
	found, examined := vm.NextPlace(table, int(place))
	m.fuel -= int64(examined)
	return float64(found), m.fuel >= 0
}

func handles(table *lua.LTable, event string) bool {
	meta, hasMeta := table.Metatable.(*lua.LTable)
	return hasMeta && meta.RawGetString(event) != lua.LNil
}

func (m *rowMachine) equals(x, y float64) (equal float64, succeeded bool) {
	if !hasTag(x, tagObject) || !hasTag(y, tagObject) {
		return boxBool(x == y || isSame(x, y) && (hasTag(x, tagSimple) || hasTag(x, tagEntity))), true
	}
	a, b := m.object(x), m.object(y)
	if isLongText(a) {
		return 0, false
	}
	return boxBool(a == b), a == b || !hasMetatable(a) && !hasMetatable(b)
}

func hasMetatable(lv lua.LValue) bool {
	table, isTable := lv.(*lua.LTable)
	return isTable && table.Metatable != lua.LNil || lv.Type() == lua.LTUserData
}

func (m *rowMachine) toEnum(f *field, x float64) (name float64, succeeded bool) {
	if text, isText := m.object(x).(lua.LString); isText {
		for i, value := range f.Values {
			if value == string(text) {
				return f.names[i], true
			}
		}
	}
	return 0, false
}
