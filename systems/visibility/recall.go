package visibility

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// InSight lists the objects that are near enough to each side, under the side's first
// player. Whether one in the margin is among them depends on where it came from, so a
// saved room needs the lists. Do not change them.
func (v *Views) InSight() map[ecs.Entity][]ecs.Entity {
	inSight, listed := map[ecs.Entity][]ecs.Entity{}, map[*sight]bool{}
	for _, view := range v.views {
		if s := sightOf(view, nil); len(s.seen) > 0 && !listed[s] {
			inSight[view.player], listed[s] = s.seen, true
		}
	}
	return inSight
}

// Recall is Update for a restored world. It takes InSight as it was saved.
func (v *Views) Recall(inSight map[ecs.Entity][]ecs.Entity) {
	v.Update() // to form the teams, and to learn of every object
	isUnknown := func(e ecs.Entity) bool { return int(e.Index()) >= len(v.facts) || v.facts[e.Index()].entity != e }
	for _, view := range v.views {
		if seen := inSight[view.player]; seen != nil {
			sightOf(view, nil).seen = slices.DeleteFunc(seen, isUnknown)
		}
	}
	v.stale = true
	v.Update()
}
