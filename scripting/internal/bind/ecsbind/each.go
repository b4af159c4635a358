package ecsbind

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/lua/compiler"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// Each is a loop that calls a Lua function for every entity of a query. The function is compiled if possible,
// and interpreted otherwise.
type Each struct {
	// Visiting, unless nil, is called before each entity for which the function is interpreted.
	Visiting func(ecs.Entity)
	// InterpretOnly keeps Run from using compiled code, so that tests can compare the two ways.
	InterpretOnly bool
	// Interpreted counts the calls of the function that the interpreter has made.
	Interpreted int

	kernel *compiler.Kernel

	w       *World
	filter  ecs.Filter
	query   *ecs.Query
	fn      *lua.LFunction
	ids     []ecs.Entity
	waiting []ecs.Entity // the entities for which the interpreter has yet to call the function

	values      []*value // one for each component that the function takes
	reuseValues bool     // the function cannot keep its arguments, so they can be reused
	takesEntity bool
}

// Each returns a loop that calls fn for every entity that the filter selects, with the values of components and
// then the entity. The loop creates only the arguments that fn declares. Use Each only on a world without hidden
// entities or fields. isPredicted says that clients run the function too.
func (w *World) Each(host *compiler.Host, filter ecs.Filter, components []*ecs.Component, fn *lua.LFunction, isPredicted bool) *Each {
	filter.With = slices.Concat(filter.With, components)
	loop := &Each{w: w, filter: filter, query: w.world.Query(filter), fn: fn, takesEntity: true}
	loop.kernel = compiler.New(host, compiler.Rule{
		Function: fn, Arguments: components, Filter: filter,
		ReportsHidden: isPredicted && w.hooks.ReadsHidden != nil, SharesBudget: w.hooks.Subjects != nil,
	}, loop.query)
	if !fn.IsG && fn.Proto.IsVarArg == 0 && int(fn.Proto.NumParameters) <= len(components) {
		components, loop.takesEntity = components[:fn.Proto.NumParameters], false
	}
	for _, c := range components {
		loop.values = append(loop.values, held[value](w.value(ecs.None, c)))
	}
	loop.reuseValues = vm.OnlyIndexes(fn, len(components))
	return loop
}

// Describe says whether the loop runs compiled or interpreted, and what it needs the interpreter for.
func (loop *Each) Describe() string { return loop.kernel.Describe() }

// Run runs the loop once. An error skips the rest of the function for that entity alone, and is added to
// failures.
func (loop *Each) Run(L *lua.LState, failures *vm.Failures) {
	interpret := func(entities []ecs.Entity) { loop.interpret(L, entities, failures) }
	switch subjects := loop.w.hooks.Subjects; {
	case subjects != nil:
		loop.ids = append(loop.ids[:0], subjects()...)
		vm.Charge(L, len(loop.ids))
		loop.ids = slices.DeleteFunc(loop.ids, func(e ecs.Entity) bool { return !loop.query.Contains(e) })
		if loop.InterpretOnly {
			interpret(loop.ids)
		} else {
			loop.kernel.RunFor(L, loop.ids, interpret)
		}
	case loop.InterpretOnly:
		loop.ids = loop.query.AppendEntities(loop.ids[:0])
		interpret(loop.ids)
	default:
		loop.kernel.Run(L, interpret)
	}
}

// interpret calls the function for each entity. It sets up one protected call for all of them, and
// another after each error.
func (loop *Each) interpret(L *lua.LState, entities []ecs.Entity, failures *vm.Failures) {
	loop.waiting = entities
	for len(loop.waiting) > 0 {
		failures.Try(L, func() { loop.callForWaiting(L) })
	}
}

func (loop *Each) callForWaiting(L *lua.LState) {
	var matching *ecs.Table
	for len(loop.waiting) > 0 {
		e := loop.waiting[0]
		loop.waiting = loop.waiting[1:]
		table, _ := loop.w.world.Locate(e)
		if table != nil && (table == matching || loop.filter.Matches(table)) {
			matching = table
			if loop.Visiting != nil {
				loop.Visiting(e)
			}
			loop.Interpreted++
			L.Push(loop.fn)
			vm.Call(L, loop.pushArguments(L, e), 0)
			if loop.w.hooks.Subjects == nil {
				vm.Refill(L)
			}
		}
	}
}

func (loop *Each) pushArguments(L *lua.LState, e ecs.Entity) (count int) {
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
