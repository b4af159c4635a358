package systems

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/space/paths"
)

// Path returns the corners of a short way round solid tiles and immovable colliders, of which the last is to, or nil
// if there is no way. In a frozen world it counts as reading Position and Collider.
func (s *Simulation) Path(from, to components.Position, options paths.Options) ([]components.Position, error) {
	return s.navigator.Path(from, to, options)
}

// Navigator returns the part that finds paths and steers seekers.
func (s *Simulation) Navigator() *paths.Navigator { return s.navigator }

// seek is the built-in system that sets the Velocity of the objects with Seek.
func seek(navigator *paths.Navigator) System {
	return System{
		Name: "seek", Stage: Post, idle: navigator.Idle,
		Run: func(tick *Tick) error {
			navigator.Steer(tick.Delta)
			return nil
		},
	}
}
