package face

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/vm"
)

// An eachLoop calls one function for every entity of a query.
type eachLoop struct {
	w        *World
	filter   ecs.Filter
	query    *ecs.Query
	shortcut *vm.Shortcut
	ids      []ecs.Entity

	values      []*value // one for each component that the function takes
	reuseValues bool     // the function cannot keep them
	takesEntity bool
}

// Each returns a function that calls fn for every entity that the filter
// selects, with the values of components and then the entity. It makes only the
// arguments that fn takes.
func (w *World) Each(filter ecs.Filter, components []*ecs.Component, fn *lua.LFunction) func(*lua.LState) {
	filter.With = slices.Concat(filter.With, components)
	loop := &eachLoop{w: w, filter: filter, query: w.world.Query(filter), shortcut: vm.NewShortcut(fn), takesEntity: true}
	if !fn.IsG && fn.Proto.IsVarArg == 0 && int(fn.Proto.NumParameters) <= len(components) {
		components, loop.takesEntity = components[:fn.Proto.NumParameters], false
	}
	for _, c := range components {
		loop.values = append(loop.values, held[value](w.value(ecs.None, c)))
	}
	loop.reuseValues = vm.OnlyIndexes(fn, len(components))
	return loop.run
}

func (loop *eachLoop) run(L *lua.LState) {
	fn := loop.shortcut.Enter(L)
	loop.ids = loop.query.AppendEntities(loop.ids[:0])
	var matching *ecs.Table
	for _, e := range loop.ids {
		table, _ := loop.w.world.Locate(e)
		if table != nil && (table == matching || loop.filter.Matches(table)) && loop.w.sees(e) {
			matching = table
			L.Push(fn)
			L.Call(loop.pushArguments(L, e), 0)
		}
	}
}

func (loop *eachLoop) pushArguments(L *lua.LState, e ecs.Entity) (count int) {
	for _, v := range loop.values {
		if loop.reuseValues {
			v.entity = e
			L.Push(&v.userdata)
		} else {
			L.Push(loop.w.value(e, v.component))
		}
	}
	if !loop.takesEntity {
		return len(loop.values)
	}
	L.Push(loop.w.Entity(e))
	return len(loop.values) + 1
}
