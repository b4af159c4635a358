package ecsbind

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// takePatches reads a table of components as the overrides of a spawn. Pass the result to returnPatches after use.
func (w *World) takePatches(L *lua.LState, components lua.LValue) (patches []ecs.Patch) {
	patches, w.sparePatches = w.sparePatches, nil
	const shape = "components are given by name, as in { Position = { x = 1 }, Dead = {} }"
	if components == lua.LNil {
		return patches
	}
	table, isTable := components.(*lua.LTable)
	if !isTable {
		api.Raisef(L, "%s; got %s", shape, api.TypeName(components))
	}
	for key, fields := range vm.Pairs(table) {
		name, isName := key.(lua.LString)
		if !isName {
			api.Raisef(L, "%s; got the key %s", shape, api.Key(key))
		}
		n := len(patches)
		patches = slices.Grow(patches, 1)[:n+1] // This reuses an old patch's memory.
		w.readPatch(L, &patches[n], w.Component(L, string(name)), fields)
	}
	return patches
}

// returnPatches keeps the memory of patches for the next spawn, but not their values.
func (w *World) returnPatches(patches []ecs.Patch) {
	for i := range patches {
		patches[i].Reset(nil)
	}
	w.sparePatches = patches[:0]
}

// readPatch replaces p with values for the fields of c.
func (w *World) readPatch(L *lua.LState, p *ecs.Patch, c *ecs.Component, lv lua.LValue) {
	p.Reset(c)
	if copied, ok := w.readPlainPatch(L, p, c.Schema(), lv); ok {
		vm.Charge(L, copied*copyCost)
		return
	}
	fields, err := w.Fields(L, lv)
	if err != nil {
		api.Raisef(L, "%s: %w", c.Name(), err)
	}
	*p, err = c.Patch(fields)
	api.Check(L, err)
}

// readPlainPatch reads the usual patches without a copy in between: a table without lists, a vector, or a component
// of numbers. It returns how many values Fields would have copied. It reports false for anything else, and for a
// mistake, which it leaves to Fields and Component.Patch to describe.
func (w *World) readPlainPatch(L *lua.LState, p *ecs.Patch, schema *ecs.Schema, lv lua.LValue) (copied int, ok bool) {
	setNumber := func(name string, n float64) bool {
		f := schema.FindField(name)
		return f != nil && p.SetNumber(f, n) == nil
	}
	if table, isTable := lv.(*lua.LTable); isTable {
		for key, item := range vm.Pairs(table) {
			name, _ := key.(lua.LString)
			if f := schema.FindField(string(name)); f == nil || !w.setPlain(p, f, item) {
				return 0, false
			}
			copied += 2
		}
		return 1 + copied, true
	}
	if v := held[value](lv); v != nil && v.w == w {
		record := w.record(L, v.place)
		for _, f := range record.Schema().Fields() {
			if n, isNumber := record.Number(f); !isNumber || !w.reads(v.place, f) || !setNumber(f.Name, n) {
				return 0, false
			}
		}
		return 1 + len(record.Schema().Fields()), true
	}
	names, numbers := values.Fields(lv)
	for i, name := range names {
		if !setNumber(name, numbers[i]) {
			return 0, false
		}
	}
	return 1, names != nil || lv == lua.LNil
}

// setPlain gives a patch a number, a boolean, a string or an entity, and reports whether the field took the value.
func (w *World) setPlain(p *ecs.Patch, f *ecs.Field, lv lua.LValue) bool {
	switch lv := lv.(type) {
	case lua.LNumber:
		return p.SetNumber(f, float64(lv)) == nil
	case lua.LBool:
		return p.Set(f, bool(lv)) == nil
	case lua.LString:
		return p.Set(f, string(lv)) == nil
	}
	h := held[handle](lv)
	return h != nil && h.w == w && p.Set(f, h.id) == nil
}
