package space

import (
	"math"
	"slices"
	"sync"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// teleportFactor is how many times longer than any ordinary step a teleport is.
const teleportFactor = 3

// IsTeleport reports whether an object has jumped in one tick, so that it was never at the places on the way. It
// compares the length of the step with the object's step before, with how far its Velocity takes it in a tick,
// and with its size.
func IsTeleport(step, lastStep, travel, size float64) bool {
	return !(step <= teleportFactor*max(lastStep, travel, size))
}

// History keeps a world's positions and colliders of the last ticks. Recording a tick only copies columns. The way
// from one tick to the next is indexed when a question first needs it, and that index serves every fraction of
// the tick.
type History struct {
	world    *ecs.World
	builtins *components.Builtins
	plane    Plane
	tickRate float64
	placed   *ecs.Query

	frames         []frame // a ring, by tick
	oldest, newest uint64  // the ticks that can be asked about; 0 before the first Record

	indexing sync.Mutex // guards rows
	rows     [2]rowFinder
}

// A frame is the world at the end of one tick. Its slices have one item for each entity, except for colliders,
// which has only those of the first entities.
type frame struct {
	entities   []ecs.Entity
	positions  []components.Position
	velocities []components.Velocity
	colliders  []components.Collider

	way interval // from the tick before
}

// NewHistory returns a history that reaches back by maxAge ticks from the tick after its newest.
func NewHistory(world *ecs.World, builtins *components.Builtins, plane Plane, tickRate int, maxAge float64) *History {
	return &History{
		world: world, builtins: builtins, plane: plane, tickRate: float64(tickRate),
		placed: world.Query(ecs.Filter{With: []*ecs.Component{builtins.Position.Component()}}),
		frames: make([]frame, int(math.Ceil(maxAge))+1), // One more frame tells the steps before the oldest tick.
	}
}

func (h *History) frame(tick uint64) *frame { return &h.frames[tick%uint64(len(h.frames))] }

// Record adds the world as it is at the end of a tick. Call it for every tick, in order.
func (h *History) Record(tick uint64) {
	if h.newest = tick; h.oldest == 0 {
		h.oldest = tick
	} else if tick-h.oldest >= uint64(len(h.frames)-1) {
		h.oldest++
	}
	f := h.frame(tick)
	f.way.forget()
	f.entities, f.positions, f.velocities, f.colliders = f.entities[:0], f.positions[:0], f.velocities[:0], f.colliders[:0]
	for _, withColliders := range [2]bool{true, false} {
		for table := range h.placed.Tables() {
			if table.Has(h.builtins.Collider.Component()) == withColliders {
				f.add(table, h.builtins)
			}
		}
	}
}

func (f *frame) add(table *ecs.Table, b *components.Builtins) {
	f.entities = append(f.entities, table.Entities()...)
	f.positions = append(f.positions, b.Position.PeekColumn(table)...)
	if table.Has(b.Collider.Component()) {
		f.colliders = append(f.colliders, b.Collider.PeekColumn(table)...)
	}
	if table.Has(b.Velocity.Component()) {
		f.velocities = append(f.velocities, b.Velocity.PeekColumn(table)...)
	} else {
		f.velocities = append(f.velocities, make([]components.Velocity, len(table.Entities()))...)
	}
}

// At returns the moment of a fractional tick, or the nearest moment that the history has. Call Record first. The
// moment is valid until the next Record.
func (h *History) At(tick float64) Moment {
	tick = min(max(tick, float64(h.oldest)), float64(h.newest))
	return Moment{history: h, tick: uint64(math.Ceil(tick)), behind: math.Ceil(tick) - tick}
}

// findStarts fills in where each entity of a tick has glided from. An entity that is new or has teleported starts
// where it ends, as clients draw it.
func (h *History) findStarts(tick uint64) {
	h.indexing.Lock()
	defer h.indexing.Unlock()
	f := h.frame(tick)
	starts := append(f.way.starts[:0], f.positions...)
	if f.way.starts = starts; tick == h.oldest {
		return // No moment lies before the oldest tick.
	}
	before, earlier := &h.rows[0], &h.rows[1]
	before.index(h.frame(tick - 1))
	earlier.index(h.frame(tick - 2))
	for i, e := range f.entities {
		start, existed := before.positionOf(e)
		if !existed || start == f.positions[i] {
			continue
		}
		lastStep, size := 0.0, 1.0
		if last, existed := earlier.positionOf(e); existed {
			lastStep = distance(last, start)
		}
		if i < len(f.colliders) {
			size = float64(f.colliders[i].Width)
		}
		speed := distance(components.Position{}, components.Position(f.velocities[i]))
		if step := distance(start, f.positions[i]); !math.IsInf(step, 0) && !IsTeleport(step, lastStep, speed/h.tickRate, size) {
			starts[i] = start
		}
	}
}

func distance(a, b components.Position) float64 {
	x, y, z := float64(a.X)-float64(b.X), float64(a.Y)-float64(b.Y), float64(a.Z)-float64(b.Z)
	return math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z))
}

// A rowFinder finds the entities of one frame.
type rowFinder struct {
	*frame
	rows []int32 // by entity index; stale for the entities that the frame lacks
}

func (r *rowFinder) index(f *frame) {
	r.frame = f
	for row, e := range f.entities {
		if needed := int(e.Index()) + 1; len(r.rows) < needed {
			r.rows = slices.Grow(r.rows, needed-len(r.rows))[:needed]
		}
		r.rows[e.Index()] = int32(row)
	}
}

func (r *rowFinder) positionOf(e ecs.Entity) (at components.Position, found bool) {
	if int(e.Index()) < len(r.rows) {
		if row := int(r.rows[e.Index()]); row < len(r.entities) && r.entities[row] == e {
			return r.positions[row], true
		}
	}
	return at, false
}
