package space

import (
	"math"

	"github.com/tickwire/tickwire/space/grid"
)

// A cast is a ray on its way, with the first thing that it has met so far.
type cast struct {
	obstacles        *Obstacles
	from, step       Point
	length, distance float64 // of step, and of the whole ray
	ray              grid.Ray

	hit           Hit
	found, onWall bool
	work          int
}

// begin casts the ray against the walls. It reports false for a ray that can meet nothing.
func (c *cast) begin(o *Obstacles, from, direction Point, distance float64) bool {
	if !isRay(from, direction) || max(math.Abs(from.X), math.Abs(from.Y)) > math.MaxFloat32 || !(distance >= 0) {
		return false
	}
	// Scaling by a power of two keeps the direction exact, so a ray that is aimed at a corner goes through it.
	_, exponent := math.Frexp(max(math.Abs(direction.X), math.Abs(direction.Y)))
	step := Point{math.Ldexp(direction.X, -exponent), math.Ldexp(direction.Y, -exponent)}
	c.obstacles, c.from, c.step, c.length, c.distance = o, from, step, step.Length(), distance
	c.ray = grid.Ray{From: [2]float64{from.X, from.Y}, Step: [2]float64{step.X, step.Y}, Limit: distance / c.length}

	if wall, onWall := o.walls.Raycast(from, step, c.ray.Limit); onWall {
		c.hit, c.ray.Limit = Hit{Entity: o.tileMap, Position: wall.Point, Normal: wall.Normal}, wall.Time
		c.found, c.onWall = true, true
	}
	c.work = int(min(c.ray.Limit, float64(max(o.walls.width, o.walls.height))))
	return true
}

// tryPresent casts the ray against the colliders of c.obstacles.
func (c *cast) tryPresent(filter *Filter) {
	o := c.obstacles
	o.building.Do(o.build)
	c.work += o.boxes.Along(&c.ray, 0, func(number int) { c.try(&o.shapes[number], filter) })
}

// try makes a shape the hit, if the ray meets it before anything else.
func (c *cast) try(shape *obstacle, filter *Filter) {
	o := c.obstacles
	time, normal, meets := shape.meet(c.from, c.step)
	first := time < c.ray.Limit || time == c.ray.Limit && (!c.found || !c.onWall && shape.entity < c.hit.Entity)
	if meets && first && filter.admits(o.world, shape.entity, o.collider) && o.world.Has(shape.entity, o.position) {
		c.hit, c.ray.Limit = Hit{Entity: shape.entity, Position: c.from.Plus(c.step.Times(time)), Normal: normal}, time
		c.found, c.onWall = true, false
	}
}

func (c *cast) finish() (hit Hit, found bool) {
	if !c.obstacles.world.Frozen() {
		c.obstacles.work = c.work
	}
	if c.found {
		c.hit.Distance = min(max(c.ray.Limit, 0)*c.length, c.distance)
	}
	return c.hit, c.found
}
