package collision

import (
	"iter"
	"math"

	"github.com/tickwire/tickwire/space"
)

var tileOutline = space.Outline{Half: point{X: 0.5, Y: 0.5}}

// stretchLength is how many tiles of a long leg are searched at a time.
const stretchLength = 4

// tilesAlong yields the centres of the solid tiles that may come within reach of a leg, some more than once. With each
// comes a time since the leg's beginning, before which only tiles that have been yielded already are within reach.
func tilesAlong(walls *space.Walls, l leg, reach point) iter.Seq2[point, float64] {
	return func(yield func(point, float64) bool) {
		width, height := walls.Size()
		begin, end := clip(0, l.end-l.begin, l.from.X, l.rate.X, -reach.X, float64(width)+reach.X)
		begin, end = clip(begin, end, l.from.Y, l.rate.Y, -reach.Y, float64(height)+reach.Y)
		if !(begin <= end) {
			return
		}
		stretches := 1 + int((end-begin)*l.rate.Length()/(stretchLength+min(reach.X, reach.Y)))
		stretches = min(stretches, 1+width+height)
		each := (end - begin) / float64(stretches)
		for i := range stretches {
			since := begin + float64(each*float64(i))
			box := space.BoxBetween(l.from.Plus(l.rate.Times(since)), l.from.Plus(l.rate.Times(since+each)))
			for centre := range walls.SolidIn(box.Grown(reach)) {
				if !yield(centre, since) {
					return
				}
			}
		}
	}
}

// clip narrows a span of time to the part in which from + time*rate is between low and high.
func clip(begin, end, from, rate, low, high float64) (float64, float64) {
	switch {
	case rate > 0:
		return max(begin, (low-from)/rate), min(end, (high-from)/rate)
	case rate < 0:
		return max(begin, (high-from)/rate), min(end, (low-from)/rate)
	case from < low || from > high:
		return math.Inf(1), end
	}
	return begin, end
}
