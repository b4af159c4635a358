package kernel

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/inside"
	"github.com/tickwire/tickwire/internal/parallel"
)

// Kernel runs one each function over one query, whenever the function allows.
type Kernel struct {
	world          *ecs.World
	fn             *lua.LFunction
	arguments, has []*ecs.Component

	// The outcome of the last compilation, and what it rests on.
	machine       *machine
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
	isNew := k.machine == nil && k.obstacle == nil
	if isNew || k.schemaVersion != k.world.Plumbing(inside.Key).SchemaVersion() || !k.inputs.refresh() {
		var p *program
		p, k.inputs, k.obstacle = translate(k.fn, k.arguments, k.has)
		if k.machine, k.split, k.schemaVersion = nil, nil, k.world.Plumbing(inside.Key).SchemaVersion(); p != nil {
			k.machine, k.split = newMachine(p), &split{program: p}
		}
	}
	return k.obstacle
}

// Run runs the function for every entity of a query, as if in order. The entities of a
// block that it cannot do go to interpret, untouched, as are all after them.
func (k *Kernel) Run(query *ecs.Query, interpret func([]ecs.Entity)) {
	rows, done := query.Count(), 0
	if threads := parallel.Threads(rows / minThreadRows); threads > 1 {
		done = k.split.run(query, k.inputs, threads)
	}
	k.machine.prepare(k.inputs, min(rows-done, blockRows))
	for table := range query.Tables() {
		for first := done; first < table.Len(); first += blockRows {
			if b := (block{table, first, min(blockRows, table.Len()-first)}); !k.machine.run(b) {
				interpret(table.Entities()[first : first+b.rows])
			}
		}
		done = max(done-table.Len(), 0)
	}
}
