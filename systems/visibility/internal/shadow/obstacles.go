package shadow

import (
	"math/bits"

	"github.com/tickwire/tickwire/space"
)

// blockSide is the side of a block in tiles. A row of a block fits a uint16.
const (
	blockSide     = 16
	blocksPerWord = 64 / blockSide
)

// Obstacles holds a map's solid tiles, merged into rectangles within square blocks. The zero value has none.
// All methods except Update only read, so they may run at the same time as each other.
type Obstacles struct {
	version       uint64 // the version of the walls that the blocks reflect
	width, height int
	across, down  int                 // the size in blocks
	tiles         [][blockSide]uint64 // the rows of each group of blocksPerWord blocks, as of the last Update
	blocks        [][]rectangle       // row after row
}

// A rectangle has its lower and its upper edge on each axis.
type rectangle struct{ x, y [2]float32 }

// Update catches up with the walls, which must be the same ones each time. Only the blocks near a changed tile are merged again.
func (o *Obstacles) Update(walls *space.Walls) {
	if o.version == walls.Version() {
		return
	}
	width, height := walls.Size()
	words := (width + 63) / 64
	if width != o.width || height != o.height {
		*o = Obstacles{width: width, height: height, across: words * blocksPerWord, down: (height + blockSide - 1) / blockSide}
		o.tiles, o.blocks = make([][blockSide]uint64, words*o.down), make([][]rectangle, o.across*o.down)
	}
	o.version = walls.Version()
	for group := range o.tiles {
		word, bottom := group%words, group/words*blockSide
		var rows [blockSide]uint64
		for i := range min(blockSide, height-bottom) {
			rows[i] = walls.Row(bottom + i)[word]
		}
		if rows == o.tiles[group] {
			continue
		}
		o.tiles[group] = rows
		for i := range blocksPerWord {
			block := &o.blocks[group*blocksPerWord+i]
			*block = appendMerged((*block)[:0], &rows, word*64, bottom, i*blockSide)
		}
	}
}

// IsEmpty reports whether the map has no tiles, so that nothing is hidden.
func (o *Obstacles) IsEmpty() bool { return len(o.blocks) == 0 }

// isSolid takes a tile's whole coordinates. It checks them before it converts them, because processors differ in how
// they convert a huge number.
func (o *Obstacles) isSolid(tileX, tileY float64) bool {
	if !(tileX >= 0 && tileY >= 0 && tileX < float64(o.width) && tileY < float64(o.height)) {
		return false
	}
	x, y := uint(int(tileX)), uint(int(tileY))
	return o.tiles[y/blockSide*uint(o.across)/blocksPerWord+x/64][y%blockSide]>>(x%64)&1 != 0
}

// appendMerged appends rectangles that cover the solid tiles of the block that starts at the bit first of rows.
// Bit 0 of the first row is the tile at left and bottom.
func appendMerged(dst []rectangle, rows *[blockSide]uint64, left, bottom, first int) []rectangle {
	var uncovered [blockSide]uint16
	for y, row := range rows {
		uncovered[y] = uint16(row >> first)
	}
	for y := range uncovered {
		for uncovered[y] != 0 {
			x := bits.TrailingZeros16(uncovered[y])
			width := bits.TrailingZeros16(^(uncovered[y] >> x))
			run, top := uint16((1<<width-1)<<x), y
			for ; top < blockSide && uint16(rows[top]>>first)&run == run; top++ { // Rectangles may overlap.
				uncovered[top] &^= run
			}
			x += left + first
			dst = append(dst, rectangle{[2]float32{float32(x), float32(x + width)}, [2]float32{float32(bottom + y), float32(bottom + top)}})
		}
	}
	return dst
}
