package grid

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// Point is an entity at a place.
type Point struct {
	Entity  ecs.Entity
	X, Y, Z float32
}

// Hit is an entity that a query found, with the square of its distance.
type Hit struct {
	Entity    ecs.Entity
	Distance2 float32
}

// Grid is an index of points. The zero value is empty and ready for Add.
// Queries only read, so they may run at the same time as each other.
type Grid struct {
	added  []Point
	sorted []Point // as of the last Build, by cell
	starts []int32 // cell c is sorted[starts[c]:starts[c+1]]
	cells  []int32 // the cell of each added point
	layout layout
}

// Reset empties the grid and keeps its memory.
func (g *Grid) Reset() {
	g.added, g.sorted = g.added[:0], g.sorted[:0]
}

// Add adds a point, which queries find after the next Build. A point with a NaN or infinite coordinate is ignored.
func (g *Grid) Add(p Point) {
	if finite(p.X, p.Y, p.Z) {
		g.added = append(g.added, p)
	}
}

// Build indexes the points added since Reset. cellSize affects only the speed and the order of hits. If cellSize
// is zero or less, Build chooses a size from the density of the points. Build also raises a size that would need
// many more cells than there are points.
func (g *Grid) Build(cellSize float32) {
	g.sorted = resize(g.sorted, len(g.added))
	if len(g.added) == 0 {
		return
	}
	g.layout = chooseLayout(g.added, float64(cellSize))
	g.cells = resize(g.cells, len(g.added))
	g.layout.findCells(g.cells, g.added)

	// This is a counting sort. Cell c is counted in starts[c+2], so after the prefix sum, starts[c+1] is where c
	// starts. Placing the points advances starts[c+1] to the end of c, which is where c+1 starts.
	g.starts = resize(g.starts, g.layout.across.cells*g.layout.down.cells+2)
	starts, added, sorted := g.starts, g.added, g.sorted
	clear(starts)
	for _, cell := range g.cells {
		starts[cell+2]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	for i, cell := range g.cells {
		at := starts[cell+1]
		starts[cell+1], sorted[at] = at+1, added[i]
	}
}

// AppendWithin appends the points that are no farther than radius from a place, in
// an order that depends only on what was added and built. A negative or NaN radius,
// or a place that is not finite, finds nothing. It may write to dst's spare capacity.
func (g *Grid) AppendWithin(dst []Hit, x, y, z, radius float32) []Hit {
	if len(g.sorted) == 0 || !(radius >= 0) || !finite(x, y, z) {
		return dst
	}
	centre := Point{X: x, Y: y, Z: z}
	radius2 := float32(radius * radius)
	if radius2 > math.MaxFloat32 {
		return appendWithinHuge(dst, g.sorted, centre, float64(radius))
	}

	// From here lengths are in cells.
	across, down := g.layout.across, g.layout.down
	u, v := across.place(&centre), down.place(&centre)
	reach := across.reach(float64(radius))
	centreRow := down.cell(v)
	for row, last := down.cell(v-reach), down.cell(v+reach); row <= last; row++ {
		gap := 0.0
		if row > centreRow {
			gap = float64(row) - v
		} else if row < centreRow {
			gap = v - float64(row+1)
		}
		chord2 := reach*reach - gap*gap
		if chord2 < 0 {
			continue
		}
		half := math.Sqrt(chord2)
		starts := g.starts[row*across.cells:]
		run := g.sorted[starts[across.cell(u-half)]:starts[across.cell(u+half)+1]]
		dst = appendRun(dst, run, centre, radius2)
	}
	return dst
}

// appendRun appends the points of run that are within the radius. It writes every point to dst and advances only
// past the hits, because a branch on the distance would be mispredicted at both ends of every run.
func appendRun(dst []Hit, run []Point, centre Point, radius2 float32) []Hit {
	n := len(dst)
	dst = slices.Grow(dst, len(run))[:n+len(run)]
	for i := range run {
		p := &run[i]
		d2 := distance2(p.X-centre.X, p.Y-centre.Y, p.Z-centre.Z)
		dst[n] = Hit{p.Entity, d2}
		keep := 0
		if d2 <= radius2 {
			keep = 1
		}
		n += keep
	}
	return dst[:n]
}

// appendWithinHuge does the work of AppendWithin for a radius whose square does not fit a float32.
func appendWithinHuge(dst []Hit, points []Point, centre Point, radius float64) []Hit {
	for _, p := range points {
		if withinHuge(p, centre, radius) {
			dst = append(dst, Hit{p.Entity, distance2(p.X-centre.X, p.Y-centre.Y, p.Z-centre.Z)})
		}
	}
	return dst
}

func withinHuge(p, centre Point, radius float64) bool {
	return distance2(float64(p.X)-float64(centre.X), float64(p.Y)-float64(centre.Y), float64(p.Z)-float64(centre.Z)) <= radius*radius
}

// distance2 returns a vector's squared length. It rounds each product, so that no processor fuses it with the sum.
func distance2[F float32 | float64](dx, dy, dz F) F {
	return F(dx*dx) + F(dy*dy) + F(dz*dz) //nolint:unconvert // The conversions are the rounding.
}

// finite reports whether all three numbers are finite. Zero times a NaN or an infinity is NaN, and otherwise zero.
func finite(x, y, z float32) bool {
	return x*0+y*0+z*0 == 0
}

func resize[T any](s []T, n int) []T {
	return slices.Grow(s[:0], n)[:n]
}
