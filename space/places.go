package space

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space/grid"
)

// Places answers which entities are near a position. It knows only the positions that it has been given, which
// need not be the present ones, nor all. An Index keeps one in line with a whole world.
//
// Distances count all three axes. In a frozen world any number of threads may ask at once.
type Places struct {
	world    *ecs.World
	position *ecs.Component
	points   grid.Layers
	built    sync.Once // The grid is built by the first question.
	hits     []grid.Hit
	work     int
	rare     *rareSearch // nil unless the points are those of the whole world
}

// Reset forgets all positions. From now on, an answer has only entities that are alive in world and have the
// component position.
func (p *Places) Reset(world *ecs.World, position *ecs.Component) {
	p.world, p.position, p.built = world, position, sync.Once{}
	p.points.Reset()
}

// Add gives an entity's position. Call it between Reset and the first question.
func (p *Places) Add(e ecs.Entity, at components.Position) {
	p.points.Base.Add(grid.Point{Entity: e, X: at.X, Y: at.Y, Z: at.Z})
}

// put adds or replaces an entity's position at any time. Flush the points before the next question.
func (p *Places) put(e ecs.Entity, at components.Position) {
	p.points.Put(grid.Point{Entity: e, X: at.X, Y: at.Y, Z: at.Z})
}

func (p *Places) build() { p.built.Do(func() { p.points.Base.Build(0) }) }

// Work returns how many cells and points the last question examined. It does not count in a frozen world.
func (p *Places) Work() int { return p.work }

// AppendNear appends the entities within radius of a position, nearest first, and then in order of id.
func (p *Places) AppendNear(dst []ecs.Entity, at components.Position, radius float32, filter Filter) []ecs.Entity {
	if p.world.Frozen() { // Other threads may be searching too.
		var few [64]grid.Hit
		return appendInOrder(dst, p.appendWithin(few[:0], at, radius, &filter))
	}
	p.hits = p.appendWithin(p.hits[:0], at, radius, &filter)
	return appendInOrder(dst, p.hits)
}

// appendWithin fills an empty slice with the hits that a filter admits.
func (p *Places) appendWithin(hits []grid.Hit, at components.Position, radius float32, filter *Filter) []grid.Hit {
	p.resetWork()
	ball := grid.NewBall(at.X, at.Y, at.Z, radius)
	if found, done := p.appendRare(hits, &ball, filter); done {
		return found
	}
	p.build()
	hits = p.points.AppendWithin(hits, at.X, at.Y, at.Z, radius)
	p.addWork(len(hits))
	return filter.keepAdmitted(p.world, hits, p.position)
}

func (p *Places) resetWork() {
	if !p.world.Frozen() {
		p.work = 0
	}
}

func (p *Places) addWork(work int) {
	if !p.world.Frozen() {
		p.work += work
	}
}

func appendInOrder(dst []ecs.Entity, hits []grid.Hit) []ecs.Entity {
	if len(hits) <= fewHits {
		return appendFewInOrder(dst, hits)
	}
	slices.SortFunc(hits, compareHits)
	for _, hit := range hits {
		dst = append(dst, hit.Entity)
	}
	return dst
}

// fewHits is the most hits for which comparing all pairs is quicker than sorting. It is a multiple of four.
const fewHits = 48

// appendFewInOrder finds each hit's place by counting the nearer ones, which has no branch to mispredict.
func appendFewInOrder(dst []ecs.Entity, hits []grid.Hit) []ecs.Entity {
	var distances, places [fewHits]int32
	for i, hit := range hits {
		distances[i] = int32(math.Float32bits(hit.Distance2)) // Floats without a sign are in the order of their bits.
	}
	for i := 0; i < len(hits); i += 4 {
		countLess((*[4]int32)(places[i:]), (*[4]int32)(distances[i:]), distances[:len(hits)])
	}
	dst = append(dst, make([]ecs.Entity, len(hits))...)
	ordered := dst[len(dst)-len(hits):]
	for i, hit := range hits {
		e, place := hit.Entity, places[i]
		for ; ordered[place] != ecs.None; place++ { // Hits at the same distance go in order of id.
			e, ordered[place] = max(e, ordered[place]), min(e, ordered[place])
		}
		ordered[place] = e
	}
	return dst
}

// countLess counts the numbers below each of four limits, in one pass. None of them may be negative.
func countLess(counts, limits *[4]int32, numbers []int32) {
	var a, b, c, d int32
	for _, n := range numbers {
		a -= (n - limits[0]) >> 31
		b -= (n - limits[1]) >> 31
		c -= (n - limits[2]) >> 31
		d -= (n - limits[3]) >> 31
	}
	*counts = [4]int32{a, b, c, d}
}

func compareHits(a, b grid.Hit) int {
	switch {
	case a.Distance2 < b.Distance2:
		return -1
	case a.Distance2 > b.Distance2:
		return 1
	}
	return cmp.Compare(a.Entity, b.Entity)
}

// Nearest returns the entity that AppendNear would give first, or None. It searches outwards, and no farther than
// it must, so radius may be infinite.
func (p *Places) Nearest(at components.Position, radius float32, filter Filter) ecs.Entity {
	p.resetWork()
	return p.findNearer(grid.Hit{}, at, radius, &filter).Entity
}

// findNearer returns the nearest hit that comes before best, or else best, whose Entity may be None.
func (p *Places) findNearer(best grid.Hit, at components.Position, radius float32, filter *Filter) grid.Hit {
	ball := grid.NewBall(at.X, at.Y, at.Z, radius)
	if best.Entity != ecs.None {
		ball.Limit = best.Distance2
	}
	var few [maxRare]grid.Hit
	if hits, done := p.appendRare(few[:0], &ball, filter); done {
		for _, hit := range hits {
			if best.Entity == ecs.None || compareHits(hit, best) < 0 {
				best = hit
			}
		}
		return best
	}
	p.build()
	work := p.points.Around(&ball, func(hit grid.Hit) {
		if (best.Entity == ecs.None || compareHits(hit, best) < 0) && filter.admits(p.world, hit.Entity, p.position) {
			best, ball.Limit = hit, hit.Distance2
		}
	})
	p.addWork(work)
	return best
}
