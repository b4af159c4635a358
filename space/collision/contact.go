package collision

import (
	"cmp"
	"math"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space"
)

// A contact is a surface that blocks a body. Its times count from the beginning of the body's leg.
type contact struct {
	delay     float64 // until the body reaches the surface
	coreDelay float64 // until it would reach the core; of two surfaces that are level, the hidden one's is greater
	normal    point
	other     *body // nil for a tile
	rate      point // how the surface moves
}

var noContact = contact{coreDelay: math.Inf(1)}

func (c *contact) exists() bool { return c.coreDelay < noContact.coreDelay }

func (c *contact) entity() ecs.Entity {
	if c.other == nil {
		return 0
	}
	return c.other.entity
}

func (c *contact) precedes(d *contact) bool {
	if c.coreDelay != d.coreDelay {
		return c.coreDelay < d.coreDelay
	}
	return cmp.Or(cmp.Compare(c.delay, d.delay), cmp.Compare(d.normal.Y, c.normal.Y), cmp.Compare(c.normal.X, d.normal.X),
		cmp.Compare(c.entity(), d.entity())) < 0
}

// sweep finds where a point that moves for some time is blocked by an outline. It also reports whether the point
// starts in the outline's core, where only a move to greater depth is blocked.
func sweep(o space.Outline, from, rate point, duration, slack float64) (c contact, inside bool) {
	gap, normal := o.Gap(from)
	inside = gap <= -slack
	// Less than this is what rounding leaves of a rate that has been turned along a surface.
	noise := -slack * 1e-6
	if approach := rate.Dot(normal); approach >= noise || gap+float64(approach*duration) > slack {
		return noContact, inside
	}
	if inside || gap <= slack && facesFlatSide(o, from, slack) {
		return contact{normal: normal}, inside
	}
	coreDelay, normal, hit := o.Shrunk(slack).Ray(from, rate)
	if !hit || rate.Dot(normal) >= noise {
		return noContact, false
	}
	c = contact{coreDelay: coreDelay, normal: normal}
	if gap > slack {
		// The margin lets two movers agree on a contact at which one of them has turned.
		if c.delay, _, hit = o.Ray(from, rate); !hit || c.delay > duration*(1+1e-9) {
			return noContact, false
		}
		c.delay = min(c.delay, duration)
	}
	return c, false
}

// facesFlatSide reports whether a point near an outline's surface is clear of its corners.
func facesFlatSide(o space.Outline, p point, slack float64) bool {
	margin := max(slack-o.Radius, 0)
	return math.Abs(p.X) <= o.Half.X-margin || math.Abs(p.Y) <= o.Half.Y-margin
}

// isClear reports whether there is surely nothing but movers in a body's way. Most bodies need no more than this.
func (s *scene) isClear(b *body, from, way point) bool {
	box := b.boxAlong(from, way)
	return !s.walls.AnySolidIn(box) && (!s.anyObstacle || len(s.near(b, box, pusher)) == 0)
}

// firstContact returns what blocks a body first on a leg: a tile, or a body whose role is at most last. If settled is
// set, those bodies stand at their ends. It also reports whether the leg begins inside a wall.
func (s *scene) firstContact(b *body, l *leg, last role, settled bool) (first contact, inWall bool) {
	first = noContact
	box := b.boxAlong(l.from, l.rate.Times(l.end-l.begin))
	if b.meetsTiles() {
		inWall = s.firstTile(&first, b, l, box)
	}
	if !s.anyObstacle && last != mover {
		return first, inWall
	}
	for _, other := range s.near(b, box, last, *l) {
		legs := s.legsOf(other)
		if settled {
			legs = []leg{{end: 1, from: other.end}}
		}
		c, inside := contactWith(b, l, other, legs)
		inWall = inWall || inside && other.role == fixed
		if c.exists() && c.precedes(&first) {
			first = c
		}
	}
	return first, inWall
}

// firstTile replaces first if a tile precedes it, and reports whether the leg begins inside a tile.
func (s *scene) firstTile(first *contact, b *body, l *leg, box space.Box) (inWall bool) {
	outline := b.outline.Plus(tileOutline)
	try := func(centre point) {
		c, inside := sweep(outline, l.from.Minus(centre), l.rate, l.end-l.begin, b.slack)
		inWall = inWall || inside
		if c.exists() && c.precedes(first) {
			*first = c
		}
	}
	if l.rate.Dot(l.rate) <= stretchLength*stretchLength {
		for centre := range s.walls.SolidIn(box) {
			try(centre)
		}
		return inWall
	}
	for centre, since := range tilesAlong(s.walls, *l, b.reach()) {
		if first.coreDelay < since {
			break
		}
		try(centre)
	}
	return inWall
}

// contactWith returns where another body, which follows legs, blocks b on the leg l.
func contactWith(b *body, l *leg, other *body, legs []leg) (c contact, inside bool) {
	outline := b.outline.Plus(other.outline)
	if other.role == mover && !b.bounces && !other.bounces {
		// In a jam, the body in front means to move away but will not. Finding that out would take a round for each body.
		gap, normal := outline.Gap(b.start.Minus(other.start))
		if gap < -give(b, other)/4 && legs[0].rate.Dot(normal) < 0 {
			legs = []leg{{end: 1, from: other.start}}
		}
		outline = outline.Shrunk(give(b, other)) // The overlap that this leaves is what shoves the other aside.
	}
	for i := range legs {
		theirs := &legs[i]
		begin := max(l.begin, theirs.begin)
		if theirs.end < begin {
			continue
		}
		offset := l.at(begin).Minus(theirs.at(begin))
		c, inside = sweep(outline, offset, l.rate.Minus(theirs.rate), theirs.end-begin, b.slack)
		// A mover blocks only what runs into it, and nothing that sets out from its very centre.
		if !c.exists() || other.role == mover && (l.rate.Dot(c.normal) >= -b.slack || offset == point{}) {
			continue
		}
		c.delay, c.coreDelay = c.delay+(begin-l.begin), c.coreDelay+(begin-l.begin)
		c.other, c.rate = other, theirs.rate
		return c, inside
	}
	return noContact, inside
}
