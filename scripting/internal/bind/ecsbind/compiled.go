package ecsbind

// This file describes entities, components and queries to the compiler of each functions.

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/lua/compiler"
)

// AddIntrinsics tells the compiler about the world. It adds the class World, whose methods other bindings may add to.
func (w *World) AddIntrinsics(host *compiler.Host) {
	host.World, host.EntityOf, host.LuaEntity = w.world, EntityOf, w.Entity
	if standIns := w.hooks.StandIns; standIns != nil {
		host.MayGain = func(e ecs.Entity) bool { return slices.Contains(standIns(), e) }
	}
	host.Classes["Entity"], host.Classes["component"] = compiledEntity, compiledComponent
	host.Classes["World"] = &compiler.Class{Methods: map[string]compiler.Intrinsic{
		"First": w.compileFirst, "Count": w.compileCount, "Query": w.compileQuery,
	}}
}

var compiledEntity = &compiler.Class{
	Unpack: func(b compiler.Builder, v compiler.Value, _ lua.LValue) compiler.Value { return b.Entity(v) },
	Methods: map[string]compiler.Intrinsic{
		"Has": func(b compiler.Builder, arguments []compiler.Value) compiler.Value {
			arguments = b.Arguments(arguments, 2)
			return b.Has(arguments[0], b.ComponentNamed(arguments[1]))
		},
		"IsAlive": func(b compiler.Builder, arguments []compiler.Value) compiler.Value {
			b.Entity(b.Arguments(arguments, 1)[0])
			return b.Constant(lua.LTrue)
		},
	},
}

// compiledComponent describes a component that a script has kept in an outer variable or a table.
var compiledComponent = &compiler.Class{Unpack: func(b compiler.Builder, v compiler.Value, sample lua.LValue) compiler.Value {
	c := held[value](sample).component
	failure := "it uses something that is not a " + c.Name() + " as one"
	owner := b.Call(compiler.Native{Failure: failure, Results: 1, Gives: compiler.EntityOrNil, Run: func(call *compiler.Call) bool {
		kept := held[value](call.Object(0))
		if kept == nil || kept.component != c || !kept.w.world.Has(kept.entity, c) {
			return false
		}
		call.SetEntity(kept.entity)
		return true
	}}, v)
	return b.Component(owner[0], c)
}}

// ask calls a Go function with the query of a method whose arguments are names of components.
func (w *World) ask(b compiler.Builder, arguments []compiler.Value, gives compiler.Result, answer func(*compiler.Call, *ecs.Query) bool) (compiler.Value, []*ecs.Component) {
	var components []*ecs.Component
	for _, name := range arguments[1:] {
		components = append(components, b.ComponentNamed(name))
	}
	q := w.cachedQuery(nil, components)
	native := compiler.Native{Failure: "its query is too large", Results: 1, Gives: gives, Ordered: gives == compiler.Entities}
	native.Run = func(c *compiler.Call) bool {
		c.Charge(q.NumTables() / tablesPerInstruction)
		return answer(c, q)
	}
	return b.Call(native)[0], components
}

func (w *World) compileFirst(b compiler.Builder, arguments []compiler.Value) compiler.Value {
	first, _ := w.ask(b, arguments, compiler.EntityOrNil, func(c *compiler.Call, q *ecs.Query) bool {
		c.SetEntity(q.First())
		return true
	})
	return first
}

func (w *World) compileCount(b compiler.Builder, arguments []compiler.Value) compiler.Value {
	count, _ := w.ask(b, arguments, compiler.Number, func(c *compiler.Call, q *ecs.Query) bool {
		c.Out[0] = float64(q.Count())
		return true
	})
	return count
}

// maxCompiledQuery is the most entities that a compiled loop over a query copies. The interpreter copies them as it
// goes, which is quicker for a loop that ends early.
const maxCompiledQuery = 1 << 14

func (w *World) compileQuery(b compiler.Builder, arguments []compiler.Value) compiler.Value {
	var ids []ecs.Entity
	return b.Query(w.ask(b, arguments, compiler.Entities, func(c *compiler.Call, q *ecs.Query) bool {
		if q.Count() > maxCompiledQuery {
			return false
		}
		ids = q.AppendEntities(ids[:0])
		return c.SetEntities(ids)
	}))
}
