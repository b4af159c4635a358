package encoder

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// SendExact gives the client the exact values of its player's objects, and of the obstacles that it sees.
// Call it before the first AppendSections.
func (v *Viewer) SendExact(builtins *components.Builtins) {
	if v.exact == nil {
		v.exact = newExactValues(v.Encoder, builtins)
	}
	v.isExact = true
}

// appendNeeded appends the objects that may have to enter or leave the personal feed for their exact values.
// The view does not list common objects, so all are checked when a store is hidden or shown.
func (v *Viewer) appendNeeded(dst []ecs.Entity) []ecs.Entity {
	add := func(e ecs.Entity, n need) {
		if n.of(v.player) != (need{}) {
			dst = append(dst, e)
		}
	}
	checksAll := !v.whole
	v.wasHidden = append(v.wasHidden, make([]bool, len(v.shared)-len(v.wasHidden))...)
	for _, f := range v.shared {
		hidden := v.view.Hidden(f.store)
		checksAll, v.wasHidden[f.id] = checksAll || hidden != v.wasHidden[f.id], hidden
	}
	if checksAll {
		for e, n := range v.exact.needs { // The feed sorts its members, so the map's order does not show.
			add(e, n)
		}
		return dst
	}
	for _, e := range v.exact.revised {
		add(e, v.exact.needs[e])
	}
	return dst
}

// sortIntoExact lists a member under the exact channels of a component that it belongs in.
func (f *feed) sortIntoExact(m *member, c *ecs.Component) {
	for _, t := range f.exact.tracks[c.ID()] {
		if t.serves(m.need) && (t.Audience == ecs.SendAll || m.audiences.Reads(t.Audience)) {
			f.want(m, t.track)
		}
	}
}
