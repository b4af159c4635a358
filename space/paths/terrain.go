package paths

import (
	"math"

	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/grid"
)

const (
	// skin is how far a body may overlap a wall and still count as touching it. It is less than what the system
	// movement lets pass, so a way that is clear here is clear there.
	skin = 1.0 / (1 << 18)
	// leastExtent is the size of a body that is a mere point. It keeps the point from slipping between two tiles that
	// meet at a corner, and from being rounded into a wall.
	leastExtent = 1.0 / (1 << 10)
)

// masks are the Group and Hits of a collider.
type masks struct{ group, hits int32 }

var (
	meetsAll  = masks{-1, -1}
	tileMasks = masks{1, -1}
)

func (m masks) meets(other masks) bool { return m.hits&other.group != 0 && other.hits&m.group != 0 }

// A body is what looks for a way.
type body struct {
	outline space.Outline
	masks
}

// newBody returns a body whose outline is smaller by a tolerance.
func newBody(outline space.Outline, m masks, tolerance float64) body {
	outline = outline.Shrunk(tolerance)
	if outline.Radius < leastExtent {
		outline = space.Outline{Half: space.Point{X: max(outline.Half.X, leastExtent), Y: max(outline.Half.Y, leastExtent)}}
	}
	return body{outline, m}
}

// An obstacle is an immovable collider.
type obstacle struct {
	centre space.Point
	body
}

func (o *obstacle) box() space.Box { return space.BoxAround(o.centre, o.outline.Extent()) }

// gap returns the room between the obstacle and an outline at a point. It is negative if they overlap.
func (o *obstacle) gap(outline space.Outline, at space.Point) float64 {
	gap, _ := o.outline.Plus(outline).Gap(at.Minus(o.centre))
	return gap
}

func (o *obstacle) holds(p space.Point) bool { return o.gap(space.Outline{}, p) < -leastExtent }

// blocks reports whether the obstacle is in a body's straight way. It is not if it holds either end, so that a way
// can lead to a tower or start from one.
func (o *obstacle) blocks(b *body, from, to space.Point) bool {
	if !o.meets(b.masks) {
		return false
	}
	t, _, hit := o.outline.Plus(b.outline).Ray(from.Minus(o.centre), to.Minus(from))
	return (hit && t <= 1 || o.gap(b.outline, from) < 0) && !o.holds(from) && !o.holds(to)
}

// terrain is all that a way has to go round.
type terrain struct {
	walls     *space.Walls
	obstacles []obstacle
	index     space.Boxes
	hits      []grid.Hit
	found     []*obstacle
	work      int // counts the nodes, rows of tiles and obstacles that have been looked at
}

func (t *terrain) indexObstacles() {
	t.index.Reset()
	for i := range t.obstacles {
		t.index.Add(t.obstacles[i].box())
	}
	t.index.Build()
	t.work += 4 * len(t.obstacles)
}

// near returns the obstacles that a body may meet while its centre is in a box. Their order must not affect any
// answer. The slice is valid until the next call of near or clear.
func (t *terrain) near(b *body, box space.Box) []*obstacle {
	t.found = t.found[:0]
	t.hits = t.index.AppendOverlapping(t.hits[:0], box.Grown(b.outline.Extent()))
	for _, hit := range t.hits {
		if o := &t.obstacles[hit.Entity]; o.meets(b.masks) {
			t.found = append(t.found, o)
		}
	}
	t.work += 1 + len(t.hits)
	return t.found
}

// tilesBlock reports whether a solid tile is in a body's straight way. For tiles, a circle counts as its box.
func (t *terrain) tilesBlock(b *body, from, to space.Point) bool {
	if !b.meets(tileMasks) {
		return false
	}
	blocked, rows := t.walls.BlocksBox(from, to, b.outline.Extent())
	t.work += rows
	return blocked
}

// clear reports whether a body can go straight from one point to another.
func (t *terrain) clear(b *body, from, to space.Point) bool {
	return !t.tilesBlock(b, from, to) && (len(t.obstacles) == 0 || !t.obstaclesBlock(b, from, to))
}

func (t *terrain) obstaclesBlock(b *body, from, to space.Point) bool {
	// The index is quick for short pieces of the way. A few obstacles are quicker to try one by one.
	const pieceLength, triesPerPiece = 8, 8
	way := to.Minus(from)
	pieces := math.Floor(way.Length()/pieceLength) + 1
	if pieces*triesPerPiece >= float64(len(t.obstacles)) {
		t.work += len(t.obstacles)
		for i := range t.obstacles {
			if t.obstacles[i].blocks(b, from, to) {
				return true
			}
		}
		return false
	}
	for i := 0.0; i < pieces; i++ {
		piece := space.BoxBetween(from.Plus(way.Times(i/pieces)), from.Plus(way.Times((i+1)/pieces)))
		for _, o := range t.near(b, piece) {
			if o.blocks(b, from, to) {
				return true
			}
		}
	}
	return false
}

// A patch is a small part of the terrain as one body meets it, with the obstacles there already looked up.
type patch struct {
	terrain   *terrain
	body      *body
	obstacles []*obstacle
}

// patch returns the part of the terrain in which the body's centre is in a box. It is valid as the result of near is.
func (t *terrain) patch(b *body, box space.Box) patch { return patch{t, b, t.near(b, box)} }

// room returns the gap between the body at a point and the nearest obstacle, up to a limit. It is negative if the
// body does not fit there.
func (p *patch) room(at space.Point, limit float64) float64 {
	p.terrain.work += len(p.obstacles)
	for _, o := range p.obstacles {
		limit = min(limit, o.gap(p.body.outline, at))
	}
	if limit >= 0 && p.terrain.tilesBlock(p.body, at, at) {
		return -skin
	}
	return limit
}

func (p *patch) fits(at space.Point) bool { return p.room(at, 0) >= 0 }

func (p *patch) clear(from, to space.Point) bool {
	p.terrain.work += len(p.obstacles)
	for _, o := range p.obstacles {
		if o.blocks(p.body, from, to) {
			return false
		}
	}
	return !p.terrain.tilesBlock(p.body, from, to)
}

// via returns the first place to head for on a simple way between two points: the end itself if the straight way is
// clear, or else the bend of a way along the axes. Only the second kind leads into a tight gap from the side.
func (p *patch) via(from, to space.Point) (next space.Point, found bool) {
	if p.clear(from, to) {
		return to, true
	}
	for _, bend := range [...]space.Point{{X: from.X, Y: to.Y}, {X: to.X, Y: from.Y}} {
		if p.fits(bend) && p.clear(from, bend) && p.clear(bend, to) {
			return bend, true
		}
	}
	return from, false
}
