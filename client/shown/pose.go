package shown

import (
	"math"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
)

// A vector is a Position, or the way from one Position to another.
type vector [3]float64

func vectorOf(p components.Position) vector { return vector{float64(p.X), float64(p.Y), float64(p.Z)} }

// plus returns v + factor * w.
func (v vector) plus(w vector, factor float64) vector {
	return vector{v[0] + factor*w[0], v[1] + factor*w[1], v[2] + factor*w[2]}
}

func (v vector) length() float64 { return math.Sqrt(v[0]*v[0] + v[1]*v[1] + v[2]*v[2]) }

// A pose is the part of an object that moves between ticks: its Position, and its Shape's rotation.
type pose struct {
	place    vector
	rotation float64
}

// A move takes an object from its pose at one tick to its pose at a later tick.
type move struct {
	from, to pose
	pace     float64 // in units a tick
	glides   bool    // If not, the object is at its end from the start.
}

// at returns the pose when the share left of the move, from 1 to 0, is still to come.
func (m move) at(left float64) pose {
	if !m.glides || left == 0 {
		return m.to
	}
	turn := math.Remainder(m.to.rotation-m.from.rotation, 360)
	return pose{m.to.place.plus(m.from.place.plus(m.to.place, -1), left), m.to.rotation - turn*left}
}

// A number is a numeric field of a built-in component. It is found by name, since the program may have a Go struct
// of its own for the component.
type number struct {
	component *ecs.Component // nil if the world lacks the field
	field     *ecs.Field
}

func findNumber(w *ecs.World, component, field string) number {
	if c, err := w.Component(component); err == nil {
		if f, err := c.Schema().Field(field); err == nil {
			return number{c, f}
		}
	}
	return number{}
}

// A poser reads and writes the poses of a world's objects. It is valid until the world's schemas change.
type poser struct {
	world                  *ecs.World
	tickRate               float64
	position, velocity     [3]number
	rotation, size, smooth number
}

func newPoser(w *ecs.World, tickRate int) poser {
	p := poser{world: w, tickRate: float64(tickRate)}
	for i, axis := range [...]string{"x", "y", "z"} {
		p.position[i], p.velocity[i] = findNumber(w, "Position", axis), findNumber(w, "Velocity", axis)
	}
	p.rotation, p.size, p.smooth = findNumber(w, "Shape", "rotation"), findNumber(w, "Shape", "size"), findNumber(w, "Shape", "smooth")
	return p
}

func (p *poser) has(e ecs.Entity, n number) bool {
	return n.component != nil && p.world.Has(e, n.component)
}

func (p *poser) read(e ecs.Entity, n number, otherwise float64) float64 {
	if !p.has(e, n) {
		return otherwise
	}
	value, _ := p.world.Get(e, n.component).Number(n.field)
	return value
}

func (p *poser) write(e ecs.Entity, n number, value float64) {
	if p.has(e, n) {
		_ = p.world.Get(e, n.component).SetNumber(n.field, value) // A value that is not finite leaves the field as it is.
	}
}

func (p *poser) readVector(e ecs.Entity, axes [3]number) vector {
	return vector{p.read(e, axes[0], 0), p.read(e, axes[1], 0), p.read(e, axes[2], 0)}
}

func (p *poser) pose(e ecs.Entity) pose {
	return pose{p.readVector(e, p.position), p.read(e, p.rotation, 0)}
}

func (p *poser) setPose(e ecs.Entity, to pose) {
	for i, axis := range p.position {
		p.write(e, axis, to.place[i])
	}
	p.write(e, p.rotation, to.rotation)
}

// moveFrom returns the move that has taken an object from a pose to its present one, in so many ticks.
func (p *poser) moveFrom(e ecs.Entity, from pose, ticks, lastPace float64) move {
	m := move{from: from, to: p.pose(e)}
	m.pace = m.to.place.plus(from.place, -1).length() / ticks
	m.glides = p.glides(e, m.pace, lastPace)
	return m
}

// glides reports whether an object is shown on its way along a step. A teleport is not. Nor is an object whose Shape
// has its own time to glide in, which is left to whoever draws it.
func (p *poser) glides(e ecs.Entity, step, lastStep float64) bool {
	travel := p.readVector(e, p.velocity).length() / p.tickRate
	return p.read(e, p.smooth, -1) < 0 && !space.IsTeleport(step, lastStep, travel, p.read(e, p.size, 1))
}
