package compiler

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
)

// Kernel runs one each function over one query, whenever the function allows.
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

// New returns the kernel of a function that takes some components and then the
// entity. has are the components that every entity of the query has.
func New(world *ecs.World, fn *lua.LFunction, arguments, has []*ecs.Component) *Kernel {
	return &Kernel{world: world, fn: fn, arguments: arguments, has: has}
}

// Prepare brings the kernel up to date with the function's surroundings. It returns
// nil if Run may follow.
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

// Run runs the function for every entity of a query. The entities of each block that it
// cannot do go to interpret afterwards, untouched and in order.
func (k *Kernel) Run(query *ecs.Query, interpret func([]ecs.Entity)) {
	k.split.run(query, k.inputs, interpret)
}
