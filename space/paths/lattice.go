package paths

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire/space"
)

const (
	maxBodyCells = 16   // a lattice's cells are so large that its body is at most this many across
	marginCells  = 32   // the open ground around the terrain that a lattice's bounds include
	minReach     = 1024 // see lattice.reach
	detourCells  = 512  // how much further than reach a way may lead from its goal
	maxCell      = 1 << 30
)

// A cell is a square of a lattice, and names the node in it.
type cell struct{ x, y int32 }

// cellsApart returns the larger of the distances along the two axes.
func cellsApart(a, b cell) int {
	x, y := int(a.x)-int(b.x), int(a.y)-int(b.y)
	return max(x, -x, y, -y)
}

// An area is a rectangle of cells, with both corners included.
type area struct{ min, max cell }

func (a area) grown(by int32) area {
	return area{cell{a.min.x - by, a.min.y - by}, cell{a.max.x + by, a.max.y + by}}
}

func (a area) including(c cell) area {
	return area{cell{min(a.min.x, c.x), min(a.min.y, c.y)}, cell{max(a.max.x, c.x), max(a.max.y, c.y)}}
}

func (a area) nearest(c cell) cell {
	return cell{min(max(c.x, a.min.x), a.max.x), min(max(c.y, a.min.y), a.max.y)}
}

// A lattice is the graph on which bodies of one size look for ways. Each cell has at most one node, which is linked
// to those of the eight cells around it that the body can get to.
//
// On a map, the cells are as large as tiles. A body that needs an odd number of tiles has its nodes in the middles
// of tiles, and one that needs an even number at their corners, so it finds every corridor that it fits.
type lattice struct {
	terrain *terrain
	body    body
	side    float64     // that of a cell; a power of two
	middle  space.Point // that of cell (0, 0), in cells
	across  cell        // how many tiles the body needs
	onTiles bool        // there is a map, and its tiles stop the body
	smooth  bool        // no cell is rough
	bounds  area        // beyond these, all is open
	reach   int         // a field serves the cells that are at most this far from its goal

	chunks  map[cell]*chunk
	pockets uint32 // how many pockets have been numbered
}

// classOf returns a body that is at least as large as b, and shares its lattice with bodies of about the same size.
func (t *terrain) classOf(b body) body {
	if len(t.obstacles) == 0 {
		extent, m := b.outline.Extent(), masks{}
		if b.meets(tileMasks) {
			m = meetsAll
		}
		return body{space.Outline{Half: space.Point{X: math.Ceil(2*extent.X) / 2, Y: math.Ceil(2*extent.Y) / 2}}, m}
	}
	roundUp := func(size float64) float64 { // to 6 significant bits
		const rest = 1<<47 - 1
		if size == 0 {
			return 0
		}
		return math.Float64frombits((math.Float64bits(size+skin) + rest) &^ rest)
	}
	o := b.outline
	return body{space.Outline{Half: space.Point{X: roundUp(o.Half.X), Y: roundUp(o.Half.Y)}, Radius: roundUp(o.Radius)}, b.masks}
}

func newLattice(t *terrain, class body) *lattice {
	width, height := t.walls.Size()
	l := &lattice{
		terrain: t, body: newBody(class.outline, class.masks, skin/2), side: 1, middle: space.Point{X: 0.5, Y: 0.5},
		onTiles: width > 0 && class.meets(tileMasks), reach: minReach, chunks: map[cell]*chunk{},
	}
	extent := class.outline.Extent()
	whole, usual := l.survey()
	if l.onTiles {
		l.reach = max(minReach, 2*max(width, height)+4*marginCells)
	} else {
		// Without tiles, the cells suit the obstacles, whatever unit the game measures in.
		size := whole.Max.Minus(whole.Min)
		l.side = powerOfTwoBelow(max(usual/8, min(1, max(size.X, size.Y)/64), leastExtent))
	}
	for 2*max(extent.X, extent.Y) > maxBodyCells*l.side {
		l.side *= 2
	}
	if l.onTiles && l.side == 1 {
		l.across = cell{int32(math.Ceil(2 * extent.X)), int32(math.Ceil(2 * extent.Y))}
		l.middle = space.Point{X: float64(l.across.x%2) / 2, Y: float64(l.across.y%2) / 2}
	}
	l.smooth = len(t.obstacles) == 0 && l.side == 1
	whole = whole.Grown(extent)
	l.bounds = area{l.cellAt(whole.Min), l.cellAt(whole.Max)}.grown(marginCells)
	return l
}

// survey returns the box around all that stops the lattice's body, and the median size of the obstacles with the
// body's own added.
func (l *lattice) survey() (whole space.Box, usual float64) {
	width, height := l.terrain.walls.Size()
	whole.Max = space.Point{X: float64(width), Y: float64(height)}
	var sizes []float64
	for i := range l.terrain.obstacles {
		o := &l.terrain.obstacles[i]
		if !o.meets(l.body.masks) {
			continue
		}
		box, extent := o.box(), o.outline.Plus(l.body.outline).Extent()
		if len(sizes) == 0 && !l.onTiles {
			whole = box
		}
		whole = space.Box{Min: space.BoxBetween(whole.Min, box.Min).Min, Max: space.BoxBetween(whole.Max, box.Max).Max}
		sizes = append(sizes, 2*math.Sqrt(extent.X*extent.Y))
	}
	if len(sizes) == 0 {
		return whole, 0
	}
	l.terrain.work += 4 * len(sizes)
	slices.Sort(sizes)
	return whole, sizes[(len(sizes)-1)/2]
}

func powerOfTwoBelow(size float64) float64 {
	return math.Float64frombits(math.Float64bits(size) &^ (1<<52 - 1))
}

// cellAt returns the cell that holds a finite point.
func (l *lattice) cellAt(p space.Point) cell {
	if l.side != 1 {
		p = p.Times(1 / l.side)
	}
	return cell{cellNumber(p.X - l.middle.X + 0.5), cellNumber(p.Y - l.middle.Y + 0.5)}
}

func cellNumber(at float64) int32 {
	if math.Abs(at) > maxCell {
		at = math.Copysign(maxCell, at)
	}
	return int32(math.Floor(at))
}

func (l *lattice) middleOf(c cell) space.Point {
	return space.Point{X: float64(c.x) + l.middle.X, Y: float64(c.y) + l.middle.Y}.Times(l.side)
}

// around returns the part of the terrain within some cells of a point, as a body meets it.
func (l *lattice) around(b *body, p space.Point, cells float64) patch {
	return l.terrain.patch(b, space.BoxAround(p, space.Point{X: cells, Y: cells}.Times(l.side)))
}

// chunkOf returns the chunk that holds a cell, and builds it if need be.
func (l *lattice) chunkOf(c cell) *chunk {
	found := l.chunks[c.corner()]
	if found == nil {
		found = l.buildChunk(c.corner())
		l.chunks[c.corner()] = found
	}
	return found
}

// A node is a cell with the chunk that holds it.
type node struct {
	cell
	chunk *chunk
}

func (l *lattice) nodeIn(c cell) node { return node{c, l.chunkOf(c)} }

// placeOf returns where in its cell a node is.
func (l *lattice) placeOf(n node) space.Point {
	if n.isRough() {
		return n.chunk.places[n.slot()]
	}
	return l.middleOf(n.cell)
}
