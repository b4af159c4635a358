package visibility

import (
	"iter"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// A Trace is a copy of what decides who sees an object, for use after the object has despawned.
type Trace struct {
	layer    uint32
	to       components.Recipients
	owner    ecs.Entity
	team     int32
	hasTeam  bool
	ranged   bool
	position components.Position
}

type formerCommon struct {
	entity ecs.Entity
	layer  uint32
}

// Trace returns a trace of e as it is now. It fails for an object that is not replicated, and for an
// object under one of the game's visibility rules, since the rule could not be asked afterwards. It also fails
// for a ranged chunk, which has no position.
func (v *Views) Trace(e ecs.Entity) (trace Trace, ok bool) {
	b := v.builtins
	table, _ := v.world.Locate(e)
	net := b.Net.Peek(e)
	if table == nil || net == nil || v.isRangedChunk(e) || slices.ContainsFunc(v.rules, func(r rule) bool { return table.Has(r.component) }) {
		return Trace{}, false
	}
	trace = Trace{layer: v.layer(table.Store()).number, to: net.To}
	if owner := b.Owner.Peek(e); owner != nil {
		trace.owner = owner.Player
	}
	if team := b.Team.Peek(e); team != nil {
		trace.team, trace.hasTeam = team.ID, true
	}
	if position := b.Position.Peek(e); position != nil && v.config.Sight && !net.Always {
		trace.position, trace.ranged = *position, true
	}
	return trace, true
}

// FormerCommon yields the objects that have stopped being common since the last Flush, each with a Trace of the
// object from when it was common.
func (v *Views) FormerCommon() iter.Seq2[ecs.Entity, Trace] {
	return func(yield func(ecs.Entity, Trace) bool) {
		for _, former := range v.formerCommon {
			if !yield(former.entity, Trace{layer: former.layer, to: components.ToAll}) {
				return
			}
		}
	}
}

// WouldSee reports whether the last Update would have shown the player an object with this trace.
func (v *View) WouldSee(t Trace) bool {
	f := facts{layer: t.layer, to: t.to, owner: v.views.byPlayer[t.owner]}
	if t.hasTeam {
		f.team = v.views.teams[t.team]
	} else if f.owner != nil {
		f.team = f.owner.currentTeam()
	}
	return v.accessTo(&f) != 0 && (!t.ranged || f.owner == v || sightOf(v, nil).reaches(t.position, &v.views.walls))
}

func (s *sight) reaches(p components.Position, w *walls) bool {
	return slices.ContainsFunc(s.eyes, func(e eye) bool {
		x, y, z := p.X-e.X, p.Y-e.Y, p.Z-e.Z
		distance2 := float32(x*x) + float32(y*y) + float32(z*z) // The conversions keep the compiler from fusing the operations.
		return distance2 <= e.radius*e.radius && !w.hide(e, p)
	})
}
