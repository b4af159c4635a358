package paths

import (
	"sync"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
)

// movablePerWork is how many colliders with a Velocity can be passed over in the time of one unit of Finder.Work.
const movablePerWork = 16

// Options adjust a search for a path. The zero value works.
type Options struct {
	Radius float32 // how far the way keeps from walls
}

// Navigator finds ways in one world, as it is at each call.
type Navigator struct {
	plane     space.Plane
	maps      *space.Maps
	immovable *ecs.Query2[components.Position, components.Collider]
	movable   *ecs.Query3[components.Position, components.Collider, components.Velocity]
	turn      sync.Mutex // lets the threads of a frozen world call Path
	finder    Finder
	seekers   seekers
}

// NewNavigator returns the Navigator of a world. A simulation has its own.
func NewNavigator(w *ecs.World, plane space.Plane, maps *space.Maps) *Navigator {
	n := &Navigator{
		plane: plane, maps: maps,
		immovable: ecs.NewQuery2[components.Position, components.Collider](w, ecs.Without[components.Velocity]()),
		movable:   ecs.NewQuery3[components.Position, components.Collider, components.Velocity](w, ecs.Without[components.Seek]()),
	}
	n.seekers = newSeekers(w, plane, &n.finder)
	return n
}

// Finder returns the Navigator's Finder with the world's present terrain, for one thread to use.
func (n *Navigator) Finder() *Finder {
	n.finder.Work()
	n.finder.SetTerrain(n.maps.Walls(), n.obstacles)
	n.finder.terrain.work += n.movable.Count() / movablePerWork
	return &n.finder
}

// obstacles yields the colliders that a way goes round, with their places.
func (n *Navigator) obstacles(yield func(space.Point, *components.Collider) bool) {
	for table := range n.immovable.Tables() {
		positions, colliders := table.Columns()
		for row := range colliders {
			if !yield(n.plane.Project(positions[row]), &colliders[row]) {
				return
			}
		}
	}
	for table := range n.movable.Tables() {
		positions, colliders, velocities := table.Columns()
		for row := range colliders {
			if StandsFirm(n.plane, &colliders[row], &velocities[row]) && !yield(n.plane.Project(positions[row]), &colliders[row]) {
				return
			}
		}
	}
}

// StandsFirm reports whether a way goes round a collider although it has a Velocity. That is so if nothing can
// displace it and it is at rest, like a closed door.
func StandsFirm(plane space.Plane, c *components.Collider, v *components.Velocity) bool {
	return c.Response == components.Push && plane.Project(components.Position(*v)) == space.Point{}
}

// Path is Finder.Path for positions. The corners before the last have the third coordinate of from.
func (n *Navigator) Path(from, to components.Position, options Options) ([]components.Position, error) {
	n.turn.Lock()
	defer n.turn.Unlock()
	way, err := n.Finder().Path(n.plane.Project(from), n.plane.Project(to), float64(options.Radius))
	if way == nil {
		return nil, err
	}
	corners := make([]components.Position, len(way))
	for i, corner := range way {
		corners[i] = n.plane.Place(corner, from)
	}
	corners[len(way)-1] = to
	return corners, nil
}

// Idle reports whether Steer has nothing to do: there is no seeker, and no field is left to free.
func (n *Navigator) Idle() bool {
	return n.seekers.all.Count() == 0 && len(n.seekers.fields.unused) == 0
}

// Steer sets the Velocity, in the plane, of each object that has Seek and Position, for a tick of delta seconds.
func (n *Navigator) Steer(delta float32) {
	n.Finder()
	n.seekers.steerAll(float64(delta))
}
