package shadow

import (
	"math/bits"
	"slices"

	"github.com/tickwire/tickwire/space"
)

// blockSide is the side of a block in tiles. A row of a block fits a uint16.
const blockSide = 16

// Obstacles holds a map's solid tiles, merged into rectangles within square blocks. The zero value has none.
// All methods except Update only read, so they may run at the same time as each other.
type Obstacles struct {
	version       uint64 // the version of the walls that the bands reflect
	width, height int
	bands         []band
}

// A band is a row of blocks.
type band struct {
	rows       [blockSide][]uint64 // a copy of the rows of the walls
	rectangles []rectangle         // block by block
	starts     []int32             // where in rectangles each block starts, and where the last one ends
}

// A rectangle has its lower and its upper edge on each axis.
type rectangle struct{ x, y [2]float32 }

// Update catches up with the walls, which must be the same ones each time. Only a band with a changed tile is
// merged again.
func (o *Obstacles) Update(walls *space.Walls) {
	if o.version == walls.Version() {
		return
	}
	if width, height := walls.Size(); width != o.width || height != o.height {
		*o = Obstacles{width: width, height: height, bands: make([]band, (height+blockSide-1)/blockSide)}
	}
	o.version = walls.Version()
	for i := range o.bands {
		b, bottom, hasChanged := &o.bands[i], i*blockSide, false
		for y := range min(blockSide, o.height-bottom) {
			if row := walls.Row(bottom + y); !slices.Equal(b.rows[y], row) {
				b.rows[y], hasChanged = append(b.rows[y][:0], row...), true
			}
		}
		if hasChanged {
			b.rectangles, b.starts = b.rectangles[:0], append(b.starts[:0], 0)
			for left := 0; left < o.width; left += blockSide {
				b.addBlock(left, bottom)
			}
		}
	}
}

// IsEmpty reports whether there is no map, so that nothing is hidden.
func (o *Obstacles) IsEmpty() bool { return len(o.bands) == 0 }

// isSolid takes a tile's whole coordinates. It checks them before it converts them, because processors differ in how
// they convert a huge number.
func (o *Obstacles) isSolid(tileX, tileY float64) bool {
	if !(tileX >= 0 && tileY >= 0 && tileX < float64(o.width) && tileY < float64(o.height)) {
		return false
	}
	x, y := uint(int(tileX)), uint(int(tileY))
	return o.bands[y/blockSide].rows[y%blockSide][x/64]>>(x%64)&1 != 0
}

// addBlock adds rectangles that cover the solid tiles of the block with this lower left tile. They may overlap.
func (b *band) addBlock(left, bottom int) {
	var solid [blockSide]uint16
	for y, row := range b.rows {
		if row != nil {
			solid[y] = uint16(row[left/64] >> (left % 64))
		}
	}
	uncovered := solid
	for y := range uncovered {
		for uncovered[y] != 0 {
			x := bits.TrailingZeros16(uncovered[y])
			width := bits.TrailingZeros16(^(uncovered[y] >> x))
			run, top := uint16((1<<width-1)<<x), y
			for ; top < blockSide && solid[top]&run == run; top++ {
				uncovered[top] &^= run
			}
			b.rectangles = append(b.rectangles, rectangle{
				x: [2]float32{float32(left + x), float32(left + x + width)},
				y: [2]float32{float32(bottom + y), float32(bottom + top)},
			})
		}
	}
	b.starts = append(b.starts, int32(len(b.rectangles)))
}

// within returns the rectangles of the blocks that are within reach along the x axis.
func (b *band) within(across *axis, reach float64) []rectangle {
	nearest, columns := across.blocks(reach, len(b.starts)-1)
	left := nearest - max(columns-1, 0)*across.near
	return b.rectangles[b.starts[left]:b.starts[left+columns]]
}
