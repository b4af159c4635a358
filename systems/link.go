package systems

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// linked is the built-in rules, the scripts' and the room's own, checked and put
// in the order in which they run.
type linked struct {
	handlers
	version       uint64
	revisions     [2]int
	schedule      []*scheduled
	groups        []*group // the schedule, in steps
	replaced      []string // the built-in systems that are off
	commands      map[string]*definedCommand
	listeners     map[string][]eventHandler
	observed      []*observedComponent
	indexes       []*ecs.Index
	keepPositions bool
}

// arrange checks that scripts fit the room's own rules, and changes nothing.
func (r *Room) arrange(scripts *Rules) (l *linked, err error) {
	l = &linked{
		commands:  map[string]*definedCommand{},
		listeners: map[string][]eventHandler{},
	}
	var systems []*scheduled
	for _, rules := range []*Rules{scripts, r.Rules} {
		l.include(&rules.handlers)
		l.keepPositions = l.keepPositions || rules.keepPositions
		systems = append(systems, rules.systems...)
		for _, c := range rules.commands {
			if scripted := l.commands[c.Name]; scripted != nil {
				return nil, at(scripted.Source, fmt.Errorf("command %q is defined both in a script and in Go", c.Name))
			}
			l.commands[c.Name] = c
		}
	}
	l.schedule, err = order(append(l.keepBuiltins(systems, movement(r.world, r.builtins)), systems...))
	return l, err
}

// keepBuiltins returns the built-in systems whose names the game's own have not taken.
func (l *linked) keepBuiltins(own []*scheduled, builtins ...System) (kept []*scheduled) {
	for _, builtin := range builtins {
		if slices.ContainsFunc(own, func(s *scheduled) bool { return s.Name == builtin.Name }) {
			l.replaced = append(l.replaced, builtin.Name)
		} else {
			kept = append(kept, newScheduled(builtin))
		}
	}
	return kept
}

// ReplacedSystems names the built-in systems that are off, because the game has its own of that name.
func (r *Room) ReplacedSystems() []string { return r.linked.replaced }

// link replaces the running rules, unless the new ones do not fit together.
func (r *Room) link(scripts *Rules) error {
	l, err := r.arrange(scripts)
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
	l.observed = r.observeComponents(l.onChange)
	l.noteRevisions(r.Rules, scripts)
	l.version = r.linked.version + 1
	r.linked = l
	r.openInbox()
	return nil
}

// linkAdditions takes in what was declared while the room ran. Systems and commands
// that do not fit are reported and dropped, so that they block nothing later.
func (r *Room) linkAdditions() {
	err := r.link(r.scripts)
	if err == nil {
		return
	}
	for _, rules := range []*Rules{r.scripts, r.Rules} {
		rules.systems = slices.DeleteFunc(rules.systems, func(s *scheduled) bool { return !slices.Contains(r.linked.schedule, s) })
		rules.commands = slices.DeleteFunc(rules.commands, func(c *definedCommand) bool { return r.linked.commands[c.Name] != c })
	}
	r.faults.report(&guard{name: "rules added after the start"}, errors.Join(err, r.link(r.scripts)))
}

func (l *linked) noteRevisions(own, scripts *Rules) {
	l.revisions = [2]int{own.revision, scripts.revision}
}

func (l *linked) outdated(own, scripts *Rules) bool {
	return l.revisions != [2]int{own.revision, scripts.revision}
}

// RulesVersion changes whenever the running rules do.
func (r *Room) RulesVersion() uint64 { return r.linked.version }
