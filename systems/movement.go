package systems

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

const movementName = "movement"

// minParallelMovers is the number of moving entities from which movement uses several threads. It is far above
// the threshold of Query2.Parallel, because moving one entity takes well under a nanosecond.
const minParallelMovers = 150_000

// movement returns the built-in system that adds velocity to position, and sweeps what has a Collider.
func (s *Simulation) movement() System {
	system := freeMovement(s.world, s.builtins)
	moveFreely := system.Run
	system.exceedsAccess = func() bool { return !s.collisions.solver.Idle() }
	system.Run = func(tick *Tick) error {
		if err := moveFreely(tick); err != nil || s.collisions.solver.Idle() {
			return err
		}
		return s.collisions.step(tick.Delta, s.linked.onTouch)
	}
	return system
}

// freeMovement is the part of movement for the objects that have no Collider.
func freeMovement(world *ecs.World, builtins *components.Builtins) System {
	movers := ecs.NewQuery2[components.Position, components.Velocity](world, ecs.Without[components.Collider]())
	var delta float32
	movePart := func(part ecs.Table2[components.Position, components.Velocity]) {
		positions, velocities := part.Columns()
		move(positions, velocities, delta)
	}
	return System{
		Name: movementName, Stage: Post,
		Reads:  []*ecs.Component{builtins.Velocity.Component()},
		Writes: []*ecs.Component{builtins.Position.Component()},
		Run: func(tick *Tick) error {
			if delta = tick.Delta; movers.Count() >= minParallelMovers {
				movers.Parallel(movePart)
				return nil
			}
			for table := range movers.Tables() {
				movePart(table)
			}
			return nil
		},
	}
}

// movePortably adds velocity times delta to each position, without assembly. It rounds each product explicitly.
// Otherwise some processors fuse the product with the sum, and worlds would differ between machines.
func movePortably(positions []components.Position, velocities []components.Velocity, delta float32) {
	velocities = velocities[:len(positions)]
	for i := range positions {
		p, v := &positions[i], &velocities[i]
		p.X += float32(v.X * delta)
		p.Y += float32(v.Y * delta)
		p.Z += float32(v.Z * delta)
	}
}
