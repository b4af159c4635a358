package view

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// InSight lists the objects that are near enough to the player's side. Whether one
// in the margin is among them depends on where it came from, so a saved room needs
// the list. Do not change the slice.
func (v *View) InSight() []ecs.Entity { return sightOf(v, nil).seen }

// Recall is Update for a restored world. It takes each player's InSight as it was saved.
func (v *Views) Recall(inSight map[ecs.Entity][]ecs.Entity) {
	v.Update() // to form the teams, and to learn of every object
	isUnknown := func(e ecs.Entity) bool { return int(e.Index()) >= len(v.facts) || v.facts[e.Index()].entity != e }
	for _, view := range v.views {
		sightOf(view, nil).seen = slices.DeleteFunc(inSight[view.player], isUnknown)
	}
	v.stale = true
	v.Update()
}
