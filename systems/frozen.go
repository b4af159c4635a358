package systems

// While the world is frozen, rules may be running on several threads. Whatever would
// change the room is then refused, on one thread too, so that a game which works on
// one machine works on all.

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
)

// checkThawed is for the methods that return an error.
func (r *Rules) checkThawed(action string) error {
	if r.world != nil && r.world.Frozen() {
		return fmt.Errorf("cannot %s: %w", action, ecs.ErrFrozen)
	}
	return nil
}

// mustBeThawed is for those that do not. The panic becomes the fault of the running rule.
func (r *Rules) mustBeThawed(action string) {
	if err := r.checkThawed(action); err != nil {
		panic(err)
	}
}
