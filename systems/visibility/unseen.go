package visibility

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// unseen finds the objects in a sight that other rules hide from all of its players. The
// sight forgets them after each update. Otherwise one that is revealed in the margin would
// tell, by being seen there, that it had come nearer while it was hidden.
type unseen struct {
	refused   []ecs.Entity // by every view so far in this update
	consulted bool         // there has been such a view
}

// refuse notes an object that the view which is being updated may not hold.
func (u *unseen) refuse(e ecs.Entity) {
	if !u.consulted {
		u.refused = append(u.refused, e)
	}
}

// consult follows the update of each view that looks through the sight.
func (u *unseen) consult(view *View) {
	if u.consulted {
		u.refused = slices.DeleteFunc(u.refused, func(e ecs.Entity) bool { return view.Access(e) != 0 })
	}
	u.consulted = true
}

func (v *Views) forgetUnseen(s *sight) {
	if !s.consulted { // all of its players are away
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
