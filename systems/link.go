package systems

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// linkedRules is the built-in rules, the scripts' rules and Go's rules together, checked and
// put in the order in which they run.
type linkedRules struct {
	handlers
	version       uint64
	revisions     [2]int // the revisions of Go's rules and of the scripts' rules when they were linked
	schedule      []*scheduledSystem
	groups        []*group // the schedule, in steps
	replaced      []string // the built-in systems that are off
	predicted     []string // the names of the predicted rules
	commands      map[string]*definedCommand
	listeners     map[string][]eventHandler
	tracked       []*trackedComponent
	indexes       []*ecs.Index
	keepPositions bool
}

// arrange merges the scripts' rules with Go's rules and orders the systems, or returns why the rules conflict.
// It does not change the running rules.
func (s *Simulation) arrange(scripts *Rules) (l *linkedRules, err error) {
	l = &linkedRules{commands: map[string]*definedCommand{}, listeners: map[string][]eventHandler{}}
	var systems []*scheduledSystem
	for _, rules := range []*Rules{scripts, s.Rules} {
		l.include(&rules.handlers)
		l.keepPositions = l.keepPositions || rules.keepPositions
		systems, l.predicted = append(systems, rules.systems...), rules.appendPredicted(l.predicted)
		for _, c := range rules.definitions {
			if scripted := l.commands[c.Name]; scripted != nil {
				return nil, at(scripted.Source, fmt.Errorf("command %q is defined both in a script and in Go", c.Name))
			}
			l.commands[c.Name] = c
		}
	}
	if s.prediction != nil {
		s.prediction.arrange(l, systems)
		return l, nil
	}
	var builtins []*scheduledSystem
	for _, builtin := range []System{seek(s.navigator), s.movement()} {
		if slices.ContainsFunc(systems, func(own *scheduledSystem) bool { return own.Name == builtin.Name }) {
			l.replaced = append(l.replaced, builtin.Name)
		} else {
			builtins = append(builtins, newScheduled(builtin))
		}
	}
	l.schedule, err = order(append(builtins, systems...))
	return l, err
}

// ReplacedSystems names the built-in systems that are off, because the game has its own system of that name.
func (s *Simulation) ReplacedSystems() []string { return s.linked.replaced }

// link replaces the running rules, unless the new rules do not fit together.
func (s *Simulation) link(scripts *Rules) error {
	l, err := s.arrange(scripts)
	if err != nil {
		return err
	}
	for _, h := range l.onEvent {
		l.listeners[h.event] = append(l.listeners[h.event], h)
	}
	for _, h := range l.onChange {
		if h.index != nil && !slices.Contains(l.indexes, h.index) {
			l.indexes = append(l.indexes, h.index)
		}
	}
	l.groups = formGroups(l.schedule)
	l.tracked = s.trackComponents(l.onChange)
	l.revisions, l.version = s.revisionsWith(scripts), s.linked.version+1
	s.linked = l
	s.updateInbox()
	return nil
}

// linkAdditions activates the rules that were added after Start. If they conflict, it reports the error and
// drops the added systems and commands, so that they cannot block later additions.
func (s *Simulation) linkAdditions() {
	err := s.link(s.scripts.rules)
	if err == nil {
		return
	}
	for _, rules := range []*Rules{s.scripts.rules, s.Rules} {
		rules.systems = slices.DeleteFunc(rules.systems, func(system *scheduledSystem) bool { return !slices.Contains(s.linked.schedule, system) })
		rules.definitions = slices.DeleteFunc(rules.definitions, func(c *definedCommand) bool { return s.linked.commands[c.Name] != c })
	}
	s.faults.add(&guard{name: "rules added after the start"}, errors.Join(err, s.link(s.scripts.rules)), false)
}

func (s *Simulation) revisionsWith(scripts *Rules) [2]int {
	return [2]int{s.Rules.revision, scripts.revision}
}

// RulesVersion changes whenever the running rules do.
func (s *Simulation) RulesVersion() uint64 { return s.linked.version }
