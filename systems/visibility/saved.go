package visibility

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// InSight lists the objects within sight of each team, or of each player without a team. A team's list is keyed
// by its first player. A save needs these lists, because an object just outside the sight radius is seen only if
// it was seen before (see margin). Do not change the lists.
func (v *Views) InSight() map[ecs.Entity][]ecs.Entity {
	inSight, listed := map[ecs.Entity][]ecs.Entity{}, map[*sight]bool{}
	for _, view := range v.views {
		if s := sightOf(view, nil); len(s.seen) > 0 && !listed[s] {
			inSight[view.player], listed[s] = s.seen, true
		}
	}
	return inSight
}

// Recall is like Update, for a world that has just been restored. Pass the result of InSight from the time of the save.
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
