package systems

import (
	"cmp"
	"slices"
	"sync"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/grid"
)

// nearIndex is a grid of every Position, built only for the steps that ask.
type nearIndex struct {
	placed *ecs.Query1[components.Position]
	grid   grid.Grid
	copied bool
	built  sync.Once
	hits   []grid.Hit
}

func (n *nearIndex) expire(copyNow bool) {
	n.copied, n.built = false, sync.Once{}
	if copyNow {
		n.copyPositions()
	}
}

func (n *nearIndex) copyPositions() {
	n.grid.Reset()
	for e, p := range n.placed.All() {
		n.grid.Add(grid.Point{Entity: e, X: p.X, Y: p.Y, Z: p.Z})
	}
	n.copied = true
}

// AppendNear appends the living entities within radius of a point, nearest
// first. Rules.KeepPositions says which moment's positions count. In a frozen world
// it needs KeepPositions, and counts as reading Position.
func (r *Room) AppendNear(dst []ecs.Entity, at components.Position, radius float32) []ecs.Entity {
	n := &r.near
	if !r.linked.keepPositions {
		r.mustBeThawed("look for what is near without KeepPositions")
	}
	n.built.Do(n.build)
	if r.world.Frozen() { // other threads may be here too
		var few [64]grid.Hit
		return r.appendNearest(dst, n.grid.AppendWithin(few[:0], at.X, at.Y, at.Z, radius))
	}
	n.hits = n.grid.AppendWithin(n.hits[:0], at.X, at.Y, at.Z, radius)
	return r.appendNearest(dst, n.hits)
}

func (n *nearIndex) build() {
	if !n.copied {
		n.copyPositions()
	}
	n.grid.Build(0)
}

func (r *Room) appendNearest(dst []ecs.Entity, hits []grid.Hit) []ecs.Entity {
	slices.SortFunc(hits, func(a, b grid.Hit) int {
		return cmp.Or(cmp.Compare(a.Distance2, b.Distance2), cmp.Compare(a.Entity, b.Entity))
	})
	for _, hit := range hits {
		if r.world.Alive(hit.Entity) {
			dst = append(dst, hit.Entity)
		}
	}
	return dst
}
