package grid

import (
	"iter"
	"math"

	"github.com/tickwire/tickwire/ecs"
)

// The searches in this file look for one best point. They visit the likeliest cells first, and their visitor
// narrows the search as it finds better points. Each returns how many cells and points it has examined.

// Ball is a search around a place.
type Ball struct {
	X, Y, Z, Radius float32
	// Limit is the square of the greatest distance that is still of interest. The visitor may lower it.
	Limit float32
}

// NewBall returns a search of all that AppendWithin would find.
func NewBall(x, y, z, radius float32) Ball { return Ball{x, y, z, radius, radius * radius} }

// Valid reports whether the ball can hold any point.
func (b *Ball) Valid() bool { return b.Radius >= 0 && finite(b.X, b.Y, b.Z) }

// Measure returns the square of a point's distance, and whether the point is of interest. The ball must be valid.
func (b *Ball) Measure(p Point) (d2 float32, inside bool) {
	d2 = distance2(p.X-b.X, p.Y-b.Y, p.Z-b.Z)
	return d2, d2 <= b.Limit && (d2 <= math.MaxFloat32 || withinHuge(p, Point{X: b.X, Y: b.Y, Z: b.Z}, float64(b.Radius)))
}

// Around visits the points in a ball, roughly from the middle outwards.
func (g *Grid) Around(ball *Ball, visit func(Hit)) (examined int) {
	if len(g.sorted) == 0 || !ball.Valid() {
		return 0
	}
	centre := Point{X: ball.X, Y: ball.Y, Z: ball.Z}
	across, down := &g.layout.across, &g.layout.down
	u, v := across.place(&centre), down.place(&centre)
	reach2 := across.reach2(ball.Limit)
	for row, rowGap2 := range down.outwards(v, 0, &reach2) {
		for column := range across.outwards(u, rowGap2, &reach2) {
			points := g.pointsIn(row*across.cells + column)
			examined += 1 + len(points)
			for _, p := range points {
				if d2, inside := ball.Measure(p); inside {
					limit := ball.Limit
					if visit(Hit{p.Entity, d2}); ball.Limit != limit {
						reach2 = across.reach2(ball.Limit)
					}
				}
			}
		}
	}
	return examined
}

func (g *Grid) pointsIn(cell int) []Point { return g.sorted[g.starts[cell]:g.starts[cell+1]] }

// reach2 converts a squared distance to cells, with the margins of reach.
func (a *axis) reach2(distance2 float32) float64 {
	reach := a.reach(math.Sqrt(float64(distance2)))
	return reach * reach
}

// outwards yields the cells on both sides of a place in turn, each with base plus the square of its gap from the
// place. It ends when that exceeds *limit on both sides.
func (a *axis) outwards(place, base float64, limit *float64) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		centre := a.cell(place)
		for i, missed := 0, 0; missed < 2; i++ {
			cell, gap := centre, 0.0
			if i%2 == 1 {
				cell -= (i + 1) / 2
				gap = place - float64(cell+1)
			} else if i > 0 {
				cell += i / 2
				gap = float64(cell) - place
			}
			gap2 := base + float64(gap*gap)
			if missed++; cell >= 0 && cell < a.cells && gap2 <= *limit {
				if missed = 0; !yield(cell, gap2) {
					return
				}
			}
		}
	}
}

// Ray is a search along From + time*Step, on the axes X and Y. From must be within the range of a float32, and
// Step about 1 long.
type Ray struct {
	From, Step [2]float64
	// Limit is the latest time that is still of interest. The visitor may lower it.
	Limit float64
}

// Along visits at least the points that the ray comes within radius of, roughly in the order in which it does. The
// points must all have the same Z.
func (g *Grid) Along(ray *Ray, radius float64, visit func(ecs.Entity)) (examined int) {
	if len(g.sorted) == 0 {
		return 0
	}
	// The search crosses the grid strip by strip, and needs only a few cells of each. It prefers rows, in which those
	// cells are one run of memory. A long ray that runs nearly along the rows takes columns, so that it can end early.
	main, side := ray.on(&g.layout.down), ray.on(&g.layout.across)
	byColumns := main.speed == 0 || math.Abs(side.speed) > 4*math.Abs(main.speed) && math.Abs(side.speed)*ray.Limit > 8
	if byColumns {
		main, side = side, main
	}
	radius += float64((math.Abs(ray.From[0]) + math.Abs(ray.From[1])) * 1e-14) // covers the rounding of a distant start
	reach, step := main.reach(radius), 1
	if main.speed < 0 {
		step = -1
	}
	width := float64(radius*(1+1e-6)) * math.Sqrt(float64(ray.Step[0]*ray.Step[0])+float64(ray.Step[1]*ray.Step[1]))
	for strip := main.cell(main.from - math.Copysign(reach, main.speed)); strip >= 0 && strip < main.cells; strip += step {
		enter, leave := main.times(strip, reach)
		if enter > ray.Limit {
			break
		}
		if leave > ray.Limit {
			leave = ray.Limit
		}
		first, last := side.cellsBetween(enter, leave, reach)
		if !byColumns {
			starts := g.starts[strip*side.cells:]
			examined += ray.sift(g.sorted[starts[first]:starts[last+1]], width, visit)
			continue
		}
		for row := first; row <= last; row++ {
			examined += ray.sift(g.pointsIn(row*main.cells+strip), width, visit)
		}
	}
	return examined
}

// sift visits the points whose distance from the ray's line, times the length of Step, is at most width.
func (r *Ray) sift(points []Point, width float64, visit func(ecs.Entity)) (examined int) {
	x, y, stepX, stepY := r.From[0], r.From[1], r.Step[0], r.Step[1]
	for i := range points {
		p := &points[i]
		if math.Abs(float64((float64(p.X)-x)*stepY)-float64((float64(p.Y)-y)*stepX)) <= width {
			visit(p.Entity)
		}
	}
	return 1 + len(points)
}

// A course is a ray on one axis of a grid, measured in cells.
type course struct {
	*axis
	from, speed float64
}

func (r *Ray) on(a *axis) course {
	return course{a, float64((r.From[a.coordinate] - a.low) * a.perUnit), r.Step[a.coordinate] * a.perUnit}
}

// cellsBetween returns the cells that the ray is within reach of between two times, which may be infinite.
func (c *course) cellsBetween(enter, leave, reach float64) (first, last int) {
	if enter < 0 {
		enter = 0
	}
	low, high := c.from, c.from
	if c.speed != 0 {
		low, high = low+float64(enter*c.speed), high+float64(leave*c.speed)
	}
	if low > high {
		low, high = high, low
	}
	return c.cell(low - reach), c.cell(high + reach)
}

// times returns the times between which the ray is within reach of a cell.
func (c *course) times(cell int, reach float64) (enter, leave float64) {
	low, high := float64(cell)-reach, float64(cell+1)+reach
	if cell == 0 {
		low = math.Inf(-1)
	}
	if cell == c.cells-1 {
		high = math.Inf(1)
	}
	if c.speed < 0 {
		low, high = high, low
	}
	return (low - c.from) / c.speed, (high - c.from) / c.speed
}
