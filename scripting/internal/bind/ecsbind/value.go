package ecsbind

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// A place is one component of one entity.
type place struct {
	entity    ecs.Entity
	component *ecs.Component
}

// A value is the Lua object for one component of one entity, such as entity.Position. A value that a script
// could have kept is never reused.
type value struct {
	userdata lua.LUserData
	place
	w *World
}

// valueBatch is how many values are allocated at once. It is small because one kept value keeps
// its whole batch in memory.
const valueBatch = 8

func (w *World) value(e ecs.Entity, c *ecs.Component) lua.LValue {
	if len(w.spawns) > 0 {
		if v := w.spawnedValue(place{e, c}); v != nil {
			return &v.userdata
		}
	}
	return &w.newValue(place{e, c}).userdata
}

func (w *World) newValue(p place) *value {
	if len(w.spare) == 0 {
		w.spare = make([]value, valueBatch)
	}
	v := &w.spare[0]
	w.spare = w.spare[1:]
	v.userdata.Value, v.userdata.Metatable, v.place, v.w = v, w.valueMeta, p, w
	return v
}

// record returns the record of a place. The record is valid until the next edit, so the caller must not run Lua
// code while it holds the record. A write to it must be noted.
func (w *World) record(L *lua.LState, p place) ecs.Record {
	record := w.world.Peek(p.entity, p.component)
	if !record.Valid() || !w.sees(p.entity) {
		w.refuseStale(L, p)
	}
	return record
}

func (w *World) refuseStale(L *lua.LState, p place) {
	if p.entity == ecs.None {
		api.Raisef(L, "this %s was made by a command or OnJoin that failed, and has been undone", p.component.Name())
	}
	if w.Exists(p.entity) {
		api.Raisef(L, "entity %d no longer has this %s", p.entity, p.component.Name())
	}
	api.Raisef(L, "this %s belongs to entity %d, which is gone", p.component.Name(), p.entity)
}

// fieldOf returns the field with this name, or raises an error. It looks the name up each time, because a
// component's schema can be replaced.
func fieldOf(L *lua.LState, record ecs.Record, name string) *ecs.Field {
	f := record.Schema().FindField(name)
	if f == nil {
		api.ChargeHint(L, name, len(record.Schema().Fields()))
		_, err := record.Schema().Field(name)
		api.Check(L, err)
	}
	return f
}

func getField(L *lua.LState) int {
	return api.Result(L, held[value](L.Get(1)).Get(L, api.Key(L.Get(2))))
}

// Get and Set implement vm.Object.
func (v *value) Get(L *lua.LState, name string) lua.LValue {
	if record, f := v.plainField(name); f != nil && f.Send != ecs.SendNever {
		if n, isNumber := record.Number(f); isNumber {
			return vm.Number(L, n)
		}
	}
	record := v.w.record(L, v.place)
	f := fieldOf(L, record, name)
	if f.Send == ecs.SendNever && v.w.hooks.ReadsHidden != nil {
		v.w.hooks.ReadsHidden(L, v.component, f)
	}
	return v.w.read(L, v.place, record, f)
}

// plainField is a quicker record and fieldOf, for a world that hides nothing. It returns no field in any other
// world, or instead of an error.
func (v *value) plainField(name string) (ecs.Record, *ecs.Field) {
	record := v.w.world.Peek(v.entity, v.component)
	if !record.Valid() || v.w.hooks.Sees != nil || v.w.hooks.Reads != nil {
		return record, nil
	}
	return record, record.Schema().FindField(name)
}

func (w *World) read(L *lua.LState, p place, record ecs.Record, f *ecs.Field) lua.LValue {
	switch {
	case !w.reads(p, f):
		return lua.LNil
	case f.List:
		return w.list(p, f)
	}
	return w.scalar(L, record, f)
}

// scalar converts a field that is not a list to Lua.
func (w *World) scalar(L *lua.LState, record ecs.Record, f *ecs.Field) lua.LValue {
	if n, isNumber := record.Number(f); isNumber {
		return vm.Number(L, n)
	}
	return w.item(record.Get(f))
}

// item converts a value of a field or a list to Lua. An entity that is gone or hidden becomes nil.
func (w *World) item(stored any) lua.LValue {
	switch stored := stored.(type) {
	case bool:
		return lua.LBool(stored)
	case int32:
		return lua.LNumber(stored)
	case float32:
		return lua.LNumber(stored)
	case float64:
		return lua.LNumber(stored)
	case string:
		return lua.LString(stored)
	case ecs.Entity:
		if w.Exists(stored) {
			return w.Entity(stored)
		}
	}
	return lua.LNil
}

func setField(L *lua.LState) int {
	held[value](L.Get(1)).Set(L, api.Key(L.Get(2)), L.Get(3))
	return 0
}

func (v *value) Set(L *lua.LState, name string, lv lua.LValue) {
	v.w.mustWrite(L)
	record := v.w.record(L, v.place)
	f := fieldOf(L, record, name)
	if f.List {
		v.w.assignList(L, v.place, f, lv)
		return
	}
	v.w.journal.Writing(v.entity, v.component, record, f)
	v.component.NoteWrite(v.entity)
	if n, isNumber := lv.(lua.LNumber); isNumber {
		api.Check(L, record.SetNumber(f, float64(n)))
		return
	}
	data := v.w.storable(L, v.place, f, lv)
	v.w.grow(L, v.place, f, record.Growth(f, data))
	api.Check(L, record.Set(f, data))
	v.written(f)
}

// assignList replaces the items of a list field. It validates the new items first, since an assignment that
// fails must not detach a view.
func (w *World) assignList(L *lua.LState, p place, f *ecs.Field, lv lua.LValue) {
	view := w.attached(p, f.Name)
	if view != nil && view == held[list](lv) {
		return
	}
	patch, err := p.component.Patch(ecs.Fields{f.Name: w.storable(L, p, f, lv)})
	api.Check(L, err)
	if view != nil {
		w.detach(L, view)
	}
	api.Check(L, w.journal.Add(p.entity, patch))
}

func (w *World) storable(L *lua.LState, p place, f *ecs.Field, lv lua.LValue) any {
	data, err := w.ToGo(L, lv)
	if err != nil {
		api.Raisef(L, "%s.%s: %w", p.component.Name(), f.Name, err)
	}
	return data
}

// grow raises an error if the world has no room for a field to gain this many bytes.
func (w *World) grow(L *lua.LState, p place, f *ecs.Field, bytes int64) {
	if err := w.world.Grow(bytes); err != nil {
		api.Raisef(L, "%s.%s: %w", p.component.Name(), f.Name, err)
	}
}

func (p place) written(f *ecs.Field) {
	if f.List {
		p.component.NoteWrite(p.entity)
	}
	if f.Kind == ecs.Ref {
		p.component.Touch(p.entity)
	}
}

// nextField is Lua's next for a component value.
func (w *World) nextField(L *lua.LState) int {
	p := held[value](L.Get(1)).place
	record := w.record(L, p)
	fields := record.Schema().Fields()
	if key := L.Get(2); key != lua.LNil {
		fields = fields[fieldOf(L, record, api.Key(key)).Index()+1:]
	}
	for _, f := range fields {
		if item := w.read(L, p, record, f); item != lua.LNil {
			return pair(L, lua.LString(f.Name), item)
		}
	}
	return api.Result(L, lua.LNil)
}

func pair(L *lua.LState, key, item lua.LValue) int {
	L.Push(key)
	L.Push(item)
	return 2
}

func sameValue(L *lua.LState) int {
	return api.Result(L, lua.LBool(held[value](L.Get(1)).place == held[value](L.Get(2)).place))
}

func describeValue(L *lua.LState) int {
	v := held[value](L.Get(1))
	return api.Result(L, lua.LString(fmt.Sprintf("%s of entity %d", v.component.Name(), v.entity)))
}
