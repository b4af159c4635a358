package space

import (
	"math"
	"slices"
	"sync"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// Hit is what a ray has met.
type Hit struct {
	Entity   ecs.Entity // for a solid tile, the map's entity
	Position Point
	Normal   Point // is 1 long, and points out of the surface
	Distance float64
}

// Obstacles answers what a ray meets. It knows only the walls and colliders that it has been given, which need not
// be the present ones, nor all. An Index keeps one in line with a whole world.
//
// In a frozen world any number of threads may ask at once.
type Obstacles struct {
	world    *ecs.World
	position *ecs.Component
	collider *ecs.Component
	walls    *Walls
	tileMap  ecs.Entity

	boxes    Boxes
	shapes   []obstacle // by the numbers of their boxes
	numbers  []int32    // by entity index: the place in shapes; stale for other entities
	numbered int        // how many of shapes are in numbers, which only put needs
	building sync.Once  // The first ray fills boxes.
	built    bool
	work     int
}

type obstacle struct {
	entity  ecs.Entity
	centre  Point
	outline Outline
	passed  bool // rays go through it
}

func newObstacle(e ecs.Entity, at Point, c *components.Collider) obstacle {
	if c.Response == components.Pass || !at.Finite() {
		return obstacle{entity: e, passed: true}
	}
	return obstacle{entity: e, centre: at, outline: OutlineOf(c)}
}

func (o *obstacle) box() Box { return BoxAround(o.centre, o.outline.Extent()) }

// Reset forgets all colliders. From now on, a ray meets only entities that are alive in world and have the
// components position and collider.
func (o *Obstacles) Reset(world *ecs.World, position, collider *ecs.Component) {
	o.world, o.position, o.collider = world, position, collider
	o.shapes, o.numbered, o.building, o.built = o.shapes[:0], 0, sync.Once{}, false
	o.boxes.Reset()
}

// SetWalls gives the solid tiles, and the entity that a hit on them names. Call it before the first ray.
func (o *Obstacles) SetWalls(walls *Walls, tileMap ecs.Entity) { o.walls, o.tileMap = walls, tileMap }

// Add gives an entity's collider and its centre. Call it between Reset and the first ray.
func (o *Obstacles) Add(e ecs.Entity, at Point, c *components.Collider) {
	if shape := newObstacle(e, at, c); !shape.passed {
		o.shapes = append(o.shapes, shape)
	}
}

func (o *Obstacles) build() {
	for i := range o.shapes {
		o.boxes.Add(o.shapes[i].box())
	}
	o.boxes.Build()
	o.built = true
}

// Work returns about how many tiles, cells and colliders the last ray examined. It does not count in a frozen world.
func (o *Obstacles) Work() int { return o.work }

// Raycast returns the first collider or solid tile within a distance, which may be infinite. The direction may have
// any length but 0. The ray passes colliders whose response is Pass, any that holds its start, and those that the
// filter does not select. Tiles stop it as Walls.Raycast says, whatever the filter.
//
// Of several things at one distance, it returns a tile, or else the lowest id. A ray whose start is beyond the range
// of a Position, or whose direction is not finite, meets nothing.
func (o *Obstacles) Raycast(from, direction Point, distance float64, filter Filter) (hit Hit, found bool) {
	var c cast
	if !c.begin(o, from, direction, distance) {
		return hit, false
	}
	c.tryPresent(&filter)
	return c.finish()
}

// meet returns when a ray enters the obstacle. A ray along the edge of a box meets the box, or else it would slip
// between two boxes that stand side by side.
func (o *obstacle) meet(from, step Point) (time float64, normal Point, meets bool) {
	if o.passed {
		return 0, Point{}, false
	}
	from = from.Minus(o.centre)
	if half := o.outline.Half; o.outline.Radius == 0 {
		if step.X == 0 && math.Abs(from.X) == half.X {
			from.X = 0
		} else if step.Y == 0 && math.Abs(from.Y) == half.Y {
			from.Y = 0
		}
	}
	return o.outline.Ray(from, step)
}

// put adds or replaces an entity's collider at any time. Flush the boxes before the next ray.
func (o *Obstacles) put(e ecs.Entity, at Point, c *components.Collider) {
	shape, number := newObstacle(e, at, c), o.numberOf(e)
	if number < len(o.shapes) {
		o.shapes[number] = shape
	} else if !shape.passed {
		o.shapes = append(o.shapes, shape)
	}
	if o.built && !shape.passed {
		o.boxes.Put(number, shape.box())
	}
}

// numberOf returns the place in o.shapes of an entity, or of an earlier one with its index, or else len(o.shapes).
func (o *Obstacles) numberOf(e ecs.Entity) int {
	for ; o.numbered < len(o.shapes); o.numbered++ {
		*o.numberAt(o.shapes[o.numbered].entity) = int32(o.numbered)
	}
	if number := int(*o.numberAt(e)); number < len(o.shapes) && o.shapes[number].entity.Index() == e.Index() {
		return number
	}
	return len(o.shapes)
}

func (o *Obstacles) numberAt(e ecs.Entity) *int32 {
	if needed := int(e.Index()) + 1; len(o.numbers) < needed {
		o.numbers = slices.Grow(o.numbers, needed-len(o.numbers))[:needed]
	}
	return &o.numbers[e.Index()]
}
