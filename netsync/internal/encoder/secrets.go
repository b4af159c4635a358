package encoder

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems/visibility"
)

// secrets lists the references that shared feeds send as None, because the target is alive but not every player
// sees it. A viewer that does see the target gets the reference through an overlay channel.
type secrets struct {
	references []secret // in order of target
	targets    bitset
	common     []ecs.Entity // the targets that are common, but in a store that is hidden from some players
}

type secret struct {
	target, source ecs.Entity
	store          *ecs.Store // the source's store
}

func (s *secrets) reset() {
	s.references, s.common = s.references[:0], s.common[:0]
	s.targets.reset()
}

func (s *secrets) add(found []secret) {
	s.references = append(s.references, found...)
	for _, r := range found {
		s.targets.add(r.target.Index())
	}
}

func (s *secrets) sort(views *visibility.Views) {
	slices.SortFunc(s.references, func(a, b secret) int { return cmp.Compare(a.target, b.target) })
	for _, r := range s.references {
		if views.Common(r.target) {
			s.common = append(s.common, r.target)
		}
	}
	s.common = slices.Compact(s.common)
}

// overlaid returns, in order, the common objects in a view that have a masked reference to a target
// that the view does see. The result reuses dst.
func (s *secrets) overlaid(dst []ecs.Entity, v *visibility.View) []ecs.Entity {
	dst = dst[:0]
	if len(s.references) == 0 {
		return dst
	}
	for _, entry := range v.Personal() {
		if s.targets.has(entry.Entity.Index()) {
			dst = s.appendSources(dst, entry.Entity, v)
		}
	}
	for _, target := range s.common {
		if v.Sees(target) {
			dst = s.appendSources(dst, target, v)
		}
	}
	slices.Sort(dst)
	return slices.Compact(dst)
}

func (s *secrets) appendSources(dst []ecs.Entity, target ecs.Entity, v *visibility.View) []ecs.Entity {
	at, _ := slices.BinarySearchFunc(s.references, target, func(r secret, target ecs.Entity) int { return cmp.Compare(r.target, target) })
	for ; at < len(s.references) && s.references[at].target == target; at++ {
		if r := s.references[at]; !v.Hidden(r.store) {
			dst = append(dst, r.source)
		}
	}
	return dst
}
