package systems

// While the world is frozen, rules may be running on several threads, so every call that
// would change the simulation is refused. It is refused on a single thread too, so that a
// game which works on one machine works on all.

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
)

// checkNotFrozen returns an error that names the action if the world is frozen. A nil world is never frozen.
func checkNotFrozen(world *ecs.World, action string) error {
	if world != nil && world.Frozen() {
		return fmt.Errorf("cannot %s: %w", action, ecs.ErrFrozen)
	}
	return nil
}

// mustNotBeFrozen is like checkNotFrozen but panics, for methods that return no error. The panic becomes a fault
// of the running rule.
func mustNotBeFrozen(world *ecs.World, action string) {
	if err := checkNotFrozen(world, action); err != nil {
		panic(err)
	}
}
