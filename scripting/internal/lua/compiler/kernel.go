package compiler

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
)

// Kernel is the compiled form of a system's "each" function, the Lua function that runs once per entity. It does
// the function's work for a whole query with loops over component columns, instead of one interpreted call per
// entity. Not every function can be compiled, so call [Kernel.Prepare] before each [Kernel.Run].
type Kernel struct {
	world          *ecs.World
	fn             *lua.LFunction
	arguments, has []*ecs.Component

	// These hold the result of the last compilation, and what that result depends on.
	split         *split
	obstacle      *Obstacle
	inputs        inputs
	schemaVersion uint64
}

// New returns the kernel of fn, a function whose parameters are the components in arguments and then the entity.
// The slice has lists the components that every entity of the query has.
func New(world *ecs.World, fn *lua.LFunction, arguments, has []*ecs.Component) *Kernel {
	return &Kernel{world: world, fn: fn, arguments: arguments, has: has}
}

// Prepare compiles the function on the first call, and again if the world's schema has changed or if an outside
// value that the function reads has changed, other than from one number to another. It returns nil if Run may be
// called, and otherwise the reason why the function cannot be compiled.
func (k *Kernel) Prepare() *Obstacle {
	isNew := k.split == nil && k.obstacle == nil
	if isNew || k.schemaVersion != k.world.SchemaVersion() || !k.inputs.refresh() {
		var p *program
		p, k.inputs, k.obstacle = translate(k.fn, k.arguments, k.has)
		if k.split, k.schemaVersion = nil, k.world.SchemaVersion(); p != nil {
			k.split = &split{program: p}
		}
	}
	return k.obstacle
}

// Run runs the compiled function for every entity of a query. A block of entities that the compiled code cannot
// handle is left unchanged. Afterwards Run passes each such block to interpret, in order.
func (k *Kernel) Run(query *ecs.Query, interpret func([]ecs.Entity)) {
	k.split.run(query, k.inputs, interpret)
}
