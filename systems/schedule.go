package systems

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/suggest"
)

// order sorts systems by stage, then as Before and After say, then as declared.
func order(systems []*scheduledSystem) ([]*scheduledSystem, error) {
	waitsFor, err := dependencies(systems)
	if err != nil {
		return nil, err
	}
	waiting := slices.Clone(systems)
	slices.SortStableFunc(waiting, func(a, b *scheduledSystem) int { return cmp.Compare(a.Stage, b.Stage) })
	var schedule []*scheduledSystem
	placed := map[*scheduledSystem]bool{}
	unplaced := func(s *scheduledSystem) bool { return !placed[s] }

	// place schedules s after all the systems that s waits for. path holds the systems that wait for s.
	var place func(s *scheduledSystem, path []*scheduledSystem) error
	place = func(s *scheduledSystem, path []*scheduledSystem) error {
		if i := slices.Index(path, s); i >= 0 {
			return cycleError(append(path[i:], s))
		}
		for _, other := range waiting {
			if unplaced(other) && slices.Contains(waitsFor[s], other) {
				if err := place(other, append(path, s)); err != nil {
					return err
				}
			}
		}
		placed[s] = true
		schedule = append(schedule, s)
		return nil
	}
	for _, s := range waiting {
		if unplaced(s) {
			if err := place(s, nil); err != nil {
				return nil, err
			}
		}
	}
	return schedule, nil
}

// dependencies returns, for each system, those that must run before it.
func dependencies(systems []*scheduledSystem) (map[*scheduledSystem][]*scheduledSystem, error) {
	byName := map[string]*scheduledSystem{}
	for _, s := range systems {
		if earlier := byName[s.Name]; earlier != nil {
			if s.Source == "" {
				s = earlier
			}
			return nil, s.errorf("is declared both in a script and in Go")
		}
		byName[s.Name] = s
	}
	waitsFor := map[*scheduledSystem][]*scheduledSystem{}
	for _, s := range systems {
		for i, name := range slices.Concat(s.Before, s.After) {
			other, relation := byName[name], "before"
			first, second := s, other
			if i >= len(s.Before) {
				first, second, relation = other, s, "after"
			}
			if other == nil {
				hint := suggest.Hint(name, slices.Sorted(maps.Keys(byName)))
				return nil, s.errorf("is to run %s the unknown system %q%s", relation, name, hint)
			}
			if first.Stage > second.Stage {
				return nil, s.errorf("of stage %s cannot run %s %q of stage %s", s.Stage, relation, name, other.Stage)
			}
			waitsFor[second] = append(waitsFor[second], first)
		}
	}
	return waitsFor, nil
}

// cycleError names a chain in which each system waits for the next.
func cycleError(chain []*scheduledSystem) error {
	names := make([]string, len(chain))
	for i, s := range chain {
		names[i] = s.Name
	}
	return chain[0].errorf("is part of a cycle: %s", strings.Join(names, " after "))
}
