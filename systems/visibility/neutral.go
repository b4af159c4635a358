package visibility

// Most objects of a large world are neutral: they have no owner, team or rule, so only distance can
// make them personal. Their facts change only when the classifier reports them, so an update needs
// to read only their positions.

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space/grid"
)

// noteIfNeutral updates the facts of a changed object that is neutral and ranged, since gather skips
// those.
func (v *Views) noteIfNeutral(e ecs.Entity) {
	net := v.builtins.Net.Peek(e)
	if net == nil {
		return
	}
	table, _ := v.world.Locate(e)
	if t := v.factsOf(table); t.neutral && t.isRanged(*net) {
		f, _ := v.note(e, t, *net)
		f.owner, f.team = nil, nil
	}
}

// placeNeutral puts the ranged objects of a neutral table on the grid.
func (v *Views) placeNeutral(table *ecs.Table) {
	entities := table.Entities()
	nets, positions := v.builtins.Net.PeekColumn(table)[:len(entities)], v.builtins.Position.PeekColumn(table)[:len(entities)]
	for row, e := range entities {
		if p := &positions[row]; !nets[row].Always {
			v.grid.Add(grid.Point{Entity: e, X: p.X, Y: p.Y, Z: p.Z})
		}
	}
}
