package systems

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/grid"
)

// nearIndex is a grid of every Position, built only for the steps that ask.
type nearIndex struct {
	placed        *ecs.Query1[components.Position]
	grid          grid.Grid
	copied, built bool
	hits          []grid.Hit
}

func (n *nearIndex) expire(copyNow bool) {
	n.copied, n.built = false, false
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
// first. Rules.KeepPositions says which moment's positions count.
func (r *Room) AppendNear(dst []ecs.Entity, at components.Position, radius float32) []ecs.Entity {
	n := &r.near
	if !n.copied {
		n.copyPositions()
	}
	if !n.built {
		n.grid.Build(0)
		n.built = true
	}
	n.hits = n.grid.AppendWithin(n.hits[:0], at.X, at.Y, at.Z, radius)
	slices.SortFunc(n.hits, func(a, b grid.Hit) int {
		return cmp.Or(cmp.Compare(a.Distance2, b.Distance2), cmp.Compare(a.Entity, b.Entity))
	})
	for _, hit := range n.hits {
		if r.world.Alive(hit.Entity) {
			dst = append(dst, hit.Entity)
		}
	}
	return dst
}
