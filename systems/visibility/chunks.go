package visibility

// The chunks of the map are ranged objects too. They have no Position and are not on the grid: a scan looks up
// those around each eye in the map's own index, so the rest of the map costs nothing.

import (
	"math"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space/grid"
)

const chunkSide = components.ChunkSide

// chunkIndex is the map's chunks as of the current update.
type chunkIndex struct {
	entities []ecs.Entity // row by row, with None where there is no chunk
	columns  int
}

// scanChunks adds the chunks around an eye to a scanner's hits, whatever the walls. A chunk is in range if its
// square is within the eye's radius plus a chunk, so that a client has it before it comes into view.
func (v *Views) scanChunks(from eye, s *scanner) {
	at, radius := v.config.Plane.Project(from.Position), float64(from.radius)+chunkSide
	reach := float64(radius * margin)
	columns, first := v.chunks.columns, len(s.hits)
	left, right := chunksWithin(at.X, reach, columns)
	bottom, top := chunksWithin(at.Y, reach, len(v.chunks.entities)/columns)
	for row := bottom; row < top; row++ {
		up := squaredGap(at.Y, row)
		for i, e := range v.chunks.entities[row*columns:][left:right] {
			if d2 := up + squaredGap(at.X, left+i); d2 <= reach*reach && v.isRangedChunk(e) {
				s.hits = append(s.hits, grid.Hit{Entity: e, Distance2: float32(d2)})
			}
		}
	}
	markHits(s.nearness, s.hits[first:], float32(radius*radius))
}

func (v *Views) isRangedChunk(e ecs.Entity) bool {
	i := int(e.Index())
	return i < len(v.facts) && v.facts[i].entity == e && v.facts[i].chunk
}

// chunksWithin returns the range of an axis's chunks that are within reach of a coordinate.
func chunksWithin(coordinate, reach float64, count int) (first, end int) {
	low, high := max(math.Ceil((coordinate-reach)/chunkSide)-1, 0), min(math.Floor((coordinate+reach)/chunkSide)+1, float64(count))
	if !(low < high) { // This holds for NaN too.
		return 0, 0
	}
	return int(low), int(high)
}

// squaredGap returns the square of the distance along an axis between a coordinate and a chunk.
func squaredGap(coordinate float64, chunk int) float64 {
	gap := math.Abs(coordinate-float64(chunk*chunkSide+chunkSide/2)) - chunkSide/2
	if gap < 0 {
		return 0
	}
	return float64(gap * gap) // The conversion keeps the compiler from fusing the product with a sum.
}
