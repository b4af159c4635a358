package replica

// An overlay fills references that a shared feed has left null. Each commit takes
// them all out first and puts them back last, so that the shared feeds' news applies
// to exactly what those feeds sent.

import "github.com/tickwire/tickwire/ecs"

// A filledReference is one item of one field that an overlay has set.
type filledReference struct {
	entity                ecs.Entity
	channel, series, item int
}

func (r *Replica) clearOverlays() {
	for _, at := range r.filled {
		r.setReference(at, ecs.None)
	}
	r.filled = r.filled[:0]
}

func (r *Replica) fillOverlays(personal *feed) {
	for _, g := range personal.groups {
		for series := 0; g.Overlay && series < len(g.series); series++ {
			for slot, value := range g.series[series] {
				for item, target := range value.Words {
					if target != uint64(ecs.None) {
						at := filledReference{g.entities[slot], g.Number, series, item}
						r.setReference(at, ecs.Entity(target))
						r.filled = append(r.filled, at)
					}
				}
			}
		}
	}
}

func (r *Replica) setReference(at filledReference, target ecs.Entity) {
	b := &r.bindings[at.channel]
	switch record, f := r.world.Get(at.entity, b.component), b.series[at.series]; {
	case f == nil || !record.Valid():
	case !f.List:
		*ecs.At[ecs.Entity](record, f) = target
	case at.item < len(*ecs.At[[]ecs.Entity](record, f)):
		(*ecs.At[[]ecs.Entity](record, f))[at.item] = target
	}
}
