package shadow

import "math"

// The plane around an eye has four quadrants. Bit 0 of a quadrant's number is set if it lies towards lower x, and
// bit 1 if it lies towards lower y. Each is mirrored, so that no coordinate in it is negative, and divided into
// sectors by direction.
const (
	sectorBits    = 6
	sectors       = 1 << sectorBits
	directionBits = 60
)

// direction returns a number that grows with the angle of a vector in a quadrant. Two walls that share a corner get
// the same number for it, so rounding cannot open a crack between them.
func direction(x, y float64) int64 {
	const tiny = 1e-300 // It gives the zero vector a direction.
	const highest = 1<<directionBits - 1<<(directionBits-53)
	return int64(y / (x + y + tiny) * highest)
}

func sectorOf(direction int64) int32 {
	return int32(direction>>(directionBits-sectorBits)) & (sectors - 1)
}

// ordinal returns an integer that is ordered like a distance. Integers can be compared without a branch, which
// would often be mispredicted.
func ordinal(distance float64) int64 { return int64(math.Float64bits(distance)) }

// A target is the far end of a line of sight.
type target struct {
	x, y      int64 // the ordinals of its distances from the eye; x is -1 once the target is hidden
	direction int64
	object    int
}

func (t *target) isHidden() bool { return t.x < 0 }

// A wedge is a rectangle in a quadrant, together with the shadow that it casts.
type wedge struct {
	x, y        int64 // the ordinals of the distances of the near edges
	first, last int64 // the range of directions
}

// mask returns -1 if a target is in the wedge and not yet hidden, and otherwise 0.
func (w wedge) mask(t *target) int64 {
	return ^((t.x - w.x) | (t.y - w.y) | (t.direction - w.first) | (w.last - t.direction)) >> 63
}

// A quarter is one quadrant with its targets.
type quarter struct {
	across, up axis
	starts     *[sectors + 1]int32 // sector s is targets[starts[s]:starts[s+1]]
	targets    []target
}

// wedgeOf returns the wedge of the part of a rectangle that is in the quadrant, and the targets that may be in it.
func (q *quarter) wedgeOf(r *rectangle) (wedge, []target) {
	nearX, farX := q.across.span(&r.x)
	nearY, farY := q.up.span(&r.y)
	if farX <= 0 || farY <= 0 {
		return wedge{}, nil
	}
	if nearX <= 0 {
		nearX = 0
	}
	if nearY <= 0 {
		nearY = 0
	}
	w := wedge{ordinal(nearX), ordinal(nearY), direction(farX, nearY), direction(nearX, farY)}
	first, end := q.starts[sectorOf(w.first)], q.starts[sectorOf(w.last)+1]
	return w, q.targets[first:max(first, end)] // Seen from very far away, rounding may swap the directions.
}

// keepBeyond narrows a list of targets to those that are not hidden, and are at least a distance away on the y axis.
// It also returns the greatest distance of those targets on the x axis.
func (q *quarter) keepBeyond(list []int32, distance float64) (_ []int32, reach float64) {
	targets, least, kept, farthest := q.targets, ordinal(distance), 0, int64(0)
	for _, i := range list {
		t := &targets[i]
		keep := ^(t.x | (t.y - least)) >> 63 // -1 or 0
		list[kept] = i
		kept -= int(keep)
		farthest = max(farthest, t.x&keep)
	}
	return list[:kept], math.Float64frombits(uint64(farthest))
}

// hideBehindBand hides the targets behind the blocks of a band that are within reach on the x axis.
func (q *quarter) hideBehindBand(b *band, row int, reach float64) {
	const few = 3 // With no more rectangles in a block than this, it does not pay to test whether it can be skipped.
	nearest, columns := q.across.blocks(reach, len(b.starts)-1)
	if columns == 0 {
		return
	}
	if all := b.rectanglesOf(min(nearest, nearest+(columns-1)*q.across.step), columns); len(all) <= few*columns {
		q.hideBehind(all)
		return
	}
	for i := range columns {
		if column := nearest + i*q.across.step; q.hasTargetBehind(blockArea(column, row)) {
			q.hideBehind(b.rectanglesOf(column, 1))
		}
	}
}

// hasTargetBehind reports whether the line to a target that is not yet hidden touches a rectangle.
func (q *quarter) hasTargetBehind(r *rectangle) bool {
	w, targets := q.wedgeOf(r)
	for i := range targets {
		if w.mask(&targets[i]) != 0 {
			return true
		}
	}
	return false
}

// hideBehind hides the targets whose line touches one of the rectangles.
func (q *quarter) hideBehind(rectangles []rectangle) {
	for i := range rectangles {
		w, targets := q.wedgeOf(&rectangles[i])
		for j := range targets {
			targets[j].x |= w.mask(&targets[j])
		}
	}
}
