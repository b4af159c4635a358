package paths

import (
	"encoding/binary"

	"github.com/tickwire/tickwire/space"
)

const (
	chunkBits  = 4
	chunkSide  = 1 << chunkBits
	chunkCells = chunkSide * chunkSide
	frameSide  = chunkSide + 2 // a chunk with the cells around it
)

// directions are the steps to the cells around a cell. Steps d and d^1 are opposite, and the last four are diagonal.
var directions = [8]cell{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {-1, 1}, {1, -1}}

func (c cell) plus(step cell) cell { return cell{c.x + step.x, c.y + step.y} }

// corner returns the first cell of the chunk that holds c.
func (c cell) corner() cell { return cell{c.x &^ (chunkSide - 1), c.y &^ (chunkSide - 1)} }

// slot returns the index of c in its chunk.
func (c cell) slot() uint8 { return uint8(c.y&(chunkSide-1)*chunkSide + c.x&(chunkSide-1)) }

// A chunk is a square part of a lattice.
//
// A cell is rough if an obstacle is near. Its node may then lie anywhere in it, and its links are tried against the
// terrain one by one. All other nodes and links follow from the tiles.
type chunk struct {
	links       [chunkCells]uint8 // bit d is set if the node is linked in direction d
	open, rough [chunkSide]uint16 // a bit for each cell that has a node, and for each that is rough
	places      *[chunkCells]space.Point
	pockets     *[chunkCells]uint32 // see field.markPocket
}

func (n node) bit(rows *[chunkSide]uint16) bool {
	return rows[n.y&(chunkSide-1)]>>(n.x&(chunkSide-1))&1 != 0
}

func (n node) exists() bool  { return n.bit(&n.chunk.open) }
func (n node) isRough() bool { return n.bit(&n.chunk.rough) }

// A frame has a bit for each cell of a chunk and for each cell around it.
type frame [frameSide]uint32

func (f *frame) has(c cell) bool { return f[c.y]>>c.x&1 != 0 }

// spread maps each bit of a byte to the lowest bit of a byte of its own.
var spread = func() (table [256]uint64) {
	for i := range table {
		for bit := range 8 {
			table[i] |= uint64(i>>bit&1) << (8 * bit)
		}
	}
	return table
}()

func (l *lattice) buildChunk(corner cell) *chunk {
	origin := corner.plus(cell{-1, -1})
	open, rough := l.openTiles(origin), l.roughCells(origin)
	c := new(chunk)
	for y := range chunkSide {
		below, row, above := open[y], open[y+1], open[y+2]
		c.open[y] = uint16(row >> 1)
		// A diagonal step needs both cells beside it to be open, so that it cuts no corner.
		east, west, north, south := row>>2, row, above>>1, below>>1
		var left, right uint64 // the links of the row's first and last 8 cells
		for d, linked := range [8]uint32{
			east, west, north, south,
			east & north & (above >> 2), west & south & below, west & north & above, east & south & (below >> 2),
		} {
			linked &= row >> 1
			left, right = left|spread[uint8(linked)]<<d, right|spread[uint8(linked>>8)]<<d
		}
		binary.LittleEndian.PutUint64(c.links[y*chunkSide:], left)
		binary.LittleEndian.PutUint64(c.links[y*chunkSide+8:], right)
	}
	if rough != (frame{}) {
		l.linkRough(c, origin, open, rough)
	}
	l.terrain.work += chunkCells / 4
	return c
}

// openTiles returns the cells at whose middles the body meets no solid tile.
func (l *lattice) openTiles(origin cell) (open frame) {
	first := origin.plus(cell{-l.across.x / 2, -l.across.y / 2})
	for y := range open {
		var rows, blocked uint64
		for i := range int(l.across.y) {
			rows |= l.terrain.walls.Bits(int(first.x), int(first.y)+y+i)
		}
		for i := range l.across.x {
			blocked |= rows >> i
		}
		open[y] = ^uint32(blocked)
	}
	return open
}

// roughCells returns the cells from which a step might meet an obstacle. Where cells are larger than tiles, all count.
func (l *lattice) roughCells(origin cell) (rough frame) {
	whole := area{origin, origin.plus(cell{frameSide - 1, frameSide - 1})}
	mark := func(a area) {
		for y := max(a.min.y, whole.min.y); y <= min(a.max.y, whole.max.y); y++ {
			for x := max(a.min.x, whole.min.x); x <= min(a.max.x, whole.max.x); x++ {
				rough[y-origin.y] |= 1 << (x - origin.x)
			}
		}
	}
	if l.onTiles && l.side > 1 {
		mark(whole)
		return rough
	}
	for _, o := range l.around(&l.body, l.middleOf(origin.plus(cell{frameSide / 2, frameSide / 2})), frameSide/2+2).obstacles {
		box := o.box().Grown(l.body.outline.Extent())
		mark(area{l.cellAt(box.Min), l.cellAt(box.Max)}.grown(1))
	}
	return rough
}

// linkRough works out the nodes of a chunk's rough cells, and every link that has such a node at either end.
func (l *lattice) linkRough(c *chunk, origin cell, open, rough frame) {
	var places [frameSide][frameSide]space.Point
	for y := range int32(frameSide) {
		for x := range int32(frameSide) {
			places[y][x] = l.middleOf(origin.plus(cell{x, y}))
			if rough.has(cell{x, y}) {
				place, found := l.findPlace(places[y][x])
				places[y][x], open[y] = place, open[y]&^(1<<x)
				if found {
					open[y] |= 1 << x
				}
			}
		}
	}
	c.places = new([chunkCells]space.Point)
	for y := int32(1); y <= chunkSide; y++ {
		c.open[y-1], c.rough[y-1] = uint16(open[y]>>1), uint16(rough[y]>>1)
		for x := int32(1); x <= chunkSide; x++ {
			if (rough[y-1]|rough[y]|rough[y+1])>>(x-1)&7 == 0 {
				continue
			}
			here, slot := cell{x, y}, cell{x - 1, y - 1}.slot()
			c.places[slot] = places[y][x]
			ground := l.around(&l.body, places[y][x], 2)
			for d, step := range directions {
				there := here.plus(step)
				if !rough.has(here) && !rough.has(there) {
					continue
				}
				c.links[slot] &^= 1 << d
				if open.has(here) && open.has(there) {
					ends := [2]space.Point{places[y][x], places[there.y][there.x]}
					if _, found := ground.via(ends[d&1], ends[d&1^1]); found { // Both ends ask in one order, and so agree.
						c.links[slot] |= 1 << d
					}
				}
			}
		}
	}
}
