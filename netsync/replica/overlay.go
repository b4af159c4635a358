package replica

// A shared feed has null for a reference whose target not everyone sees. An overlay fills that
// reference in for a client that does see the target. Each commit first takes all overlays out and
// puts them back at the end, so that a shared feed's changes apply to exactly what that feed has
// sent.

import "github.com/tickwire/tickwire/ecs"

// A filledReference is one item of one field that an overlay has set.
type filledReference struct {
	entity                ecs.Entity
	channel, series, item int
}

func (w *committer) clearOverlays() {
	for _, at := range w.filled {
		w.setReference(at, ecs.None)
	}
	w.filled = w.filled[:0]
}

func (w *committer) fillOverlays(personal *feed) {
	for _, g := range personal.groups {
		for series := 0; g.Overlay && series < len(g.series); series++ {
			for slot, value := range g.series[series] {
				for item, target := range value.Words {
					if target != uint64(ecs.None) {
						at := filledReference{g.entities[slot], g.Number, series, item}
						w.setReference(at, ecs.Entity(target))
						w.filled = append(w.filled, at)
					}
				}
			}
		}
	}
}

func (w *committer) setReference(at filledReference, target ecs.Entity) {
	b := &w.bindings[at.channel]
	switch record, f := w.world.Get(at.entity, b.component), b.series[at.series]; {
	case f == nil || !record.Valid():
	case !f.List:
		*ecs.At[ecs.Entity](record, f) = target
	case at.item < len(*ecs.At[[]ecs.Entity](record, f)):
		(*ecs.At[[]ecs.Entity](record, f))[at.item] = target
	}
}
