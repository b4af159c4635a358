package visibility

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// unseen finds the objects in a sight that other rules hide from all of the sight's players. The sight forgets
// those objects after each update. Otherwise an object that stops being hidden while in the margin would be seen
// at once, and the players could infer that it had come within the radius while it was hidden.
type unseen struct {
	refused   []ecs.Entity // the objects that every view so far in this update has refused
	consulted bool         // At least one view has used the sight in this update.
}

// refuse notes an object that the view being updated may not see.
func (u *unseen) refuse(e ecs.Entity) {
	if !u.consulted {
		u.refused = append(u.refused, e)
	}
}

// consult keeps only the refused objects that this view does not see either. It is called after the
// update of each view that uses the sight.
func (u *unseen) consult(view *View) {
	if u.consulted {
		u.refused = slices.DeleteFunc(u.refused, func(e ecs.Entity) bool { return view.Access(e) != 0 })
	}
	u.consulted = true
}

func (v *Views) forgetUnseen(s *sight) {
	if !s.consulted { // All of the sight's players are away.
		s.seen = s.seen[:0]
	} else if len(s.refused) > 0 {
		v.stamp += 2
		for _, e := range s.refused {
			v.facts[e.Index()].mark = v.stamp
		}
		s.seen = slices.DeleteFunc(s.seen, func(e ecs.Entity) bool { return v.facts[e.Index()].mark == v.stamp })
	}
	s.unseen = unseen{refused: s.refused[:0]}
}
