package grid

import (
	"cmp"
	"math"
	"slices"
)

const (
	leastSamples     = 32  // points that the bounds are estimated from, in a small grid
	mostSamples      = 128 // and in a large one
	pointsPerCell    = 2   // what a chosen cell size aims at
	maxCellsPerPoint = 4   // bounds the memory and time that a tiny cell size can cost
)

// layout says which cell a point is in. Any layout gives the same hits.
type layout struct {
	across, down axis // along a row, and from row to row
}

// axis divides one coordinate into cells.
type axis struct {
	coordinate  int // 0, 1 or 2 for X, Y or Z
	low, extent float64
	perUnit     float64 // cells in one unit of length
	cells       int
	end         float64 // cells, converted once
}

// findCells gives each point's cell.
func (l *layout) findCells(cells []int32, points []Point) {
	across, down, cells := &l.across, &l.down, cells[:len(points)]
	for i := range points {
		p := &points[i]
		cells[i] = int32(down.cell(down.place(p))*across.cells + across.cell(across.place(p)))
	}
}

// place returns a point's distance from the start of the axis, measured in cells.
func (a *axis) place(p *Point) float64 {
	return float64((float64(coordinateOf(p, a.coordinate)) - a.low) * a.perUnit)
}

// reach converts a radius to cells. Its margins cover the rounding of distance2, its underflow, and the rounding of
// a place in the grid.
func (a *axis) reach(radius float64) float64 {
	return float64((float64(radius*(1+1e-6))+1e-22)*a.perUnit) + 1e-6
}

// cell returns the cell for a result of place. A value beyond either end of the axis belongs to the cell at that end.
func (a *axis) cell(place float64) int {
	if place <= 0 {
		return 0
	}
	if place >= a.end {
		return a.cells - 1
	}
	return int(place)
}

func coordinateOf(p *Point, coordinate int) float32 {
	switch coordinate {
	case 0:
		return p.X
	case 1:
		return p.Y
	}
	return p.Z
}

// chooseLayout covers the bulk of the points, on the two axes where they spread most.
func chooseLayout(points []Point, size float64) layout {
	axes := [3]axis{measure(points, 0), measure(points, 1), measure(points, 2)}
	slices.SortStableFunc(axes[:], func(a, b axis) int { return cmp.Compare(b.extent, a.extent) })
	l := layout{across: axes[0], down: axes[1]}

	n := float64(len(points))
	if !(size > 0) {
		size = l.sizeFor(n / pointsPerCell)
	}
	size = max(min(size, math.MaxFloat32), l.sizeFor(n*maxCellsPerPoint), math.SmallestNonzeroFloat32)
	l.across.divide(size)
	l.down.divide(size)
	return l
}

// sizeFor returns the cell size that gives about this many cells, even if the points lie on a line.
func (l *layout) sizeFor(cells float64) float64 {
	return max(math.Sqrt(l.across.extent*l.down.extent/cells), l.across.extent/cells)
}

func (a *axis) divide(size float64) {
	a.perUnit = 1 / size
	a.cells = int(a.extent/size) + 1
	a.end = float64(a.cells)
}

// measure estimates the range of one coordinate, leaving out what lies far from the rest.
func measure(points []Point, coordinate int) axis {
	var buffer [mostSamples]float32
	values := buffer[:min(max(len(points)/32, leastSamples), mostSamples, len(points))]
	for i := range values {
		at := i
		if len(points) > len(values) {
			// Sample in steps of the golden ratio, because a fixed stride could line up with the rows of a tile map.
			at = int(uint64(uint32(i)*0x9E3779B9) * uint64(len(points)) >> 32)
		}
		values[i] = coordinateOf(&points[at], coordinate)
	}
	var least, greatest extremes
	trim := len(values) / 16
	for _, v := range values {
		least.add(v, trim+1)
		greatest.add(-v, trim+1)
	}
	low, high := float64(least.values[trim]), -float64(greatest.values[trim])
	margin := float64((high - low) / 4)
	low, high = max(low-margin, float64(least.values[0])), min(high+margin, -float64(greatest.values[0]))
	unsampled := float64((high - low) / 32) // room for the points just beyond the sample's ends
	return axis{coordinate: coordinate, low: low - unsampled, extent: high - low + unsampled + unsampled}
}

// extremes keeps the least few of some numbers in order, which is much quicker than sorting them all.
type extremes struct {
	values [mostSamples/16 + 1]float32
	count  int
}

func (x *extremes) add(v float32, keep int) {
	if x.count < keep {
		x.count++
	} else if v >= x.values[keep-1] {
		return
	}
	i := x.count - 1
	for ; i > 0 && v < x.values[i-1]; i-- {
		x.values[i] = x.values[i-1]
	}
	x.values[i] = v
}
