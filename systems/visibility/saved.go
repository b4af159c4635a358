package visibility

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// InSight lists the objects within sight of each team, or of each player without a team. A team's
// list is under its first player. Whether an object in the margin is in sight depends on where it
// came from, so a saved room needs these lists. Do not change them.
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
	v.Update() // This forms the teams, and records the facts of every object.
	isUnknown := func(e ecs.Entity) bool { return int(e.Index()) >= len(v.facts) || v.facts[e.Index()].entity != e }
	for _, view := range v.views {
		if seen := inSight[view.player]; seen != nil {
			sightOf(view, nil).seen = slices.DeleteFunc(seen, isUnknown)
		}
	}
	v.stale = true
	v.Update()
}
