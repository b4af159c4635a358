package systems

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/parallel"
)

// wakeTime is about what it costs to bring in another thread.
const wakeTime = 50 * time.Microsecond

// A group is one step of the schedule: a system that has not declared what it reads
// and writes, or neighbours that have, and that may run in any order or at once.
// The rules are the same whether or not they do, so the clock decides only the speed.
type group struct {
	members []*scheduled
	team    parallel.Team
}

// formGroups depends on nothing but the declarations.
func formGroups(schedule []*scheduled) (groups []*group) {
	for _, s := range schedule {
		if last := len(groups) - 1; last >= 0 && !slices.ContainsFunc(groups[last].members, s.excludes) {
			groups[last].members = append(groups[last].members, s)
		} else {
			groups = append(groups, &group{members: []*scheduled{s}})
		}
	}
	return groups
}

func (s *System) declares() bool { return len(s.Reads)+len(s.Writes) > 0 }

func (s *System) interval() int { return max(s.Every, 1) }

// excludes reports whether s has to wait for a system that is earlier in the schedule.
// Their intervals count because Room.Now has one Delta.
func (s *scheduled) excludes(earlier *scheduled) bool {
	return !s.declares() || !earlier.declares() ||
		s.Stage != earlier.Stage || s.interval() != earlier.interval() ||
		slices.Contains(s.After, earlier.Name) || slices.Contains(earlier.Before, s.Name) ||
		slices.ContainsFunc(s.Writes, earlier.uses) || slices.ContainsFunc(earlier.Writes, s.uses)
}

func (s *System) uses(c *ecs.Component) bool {
	return slices.Contains(s.Reads, c) || slices.Contains(s.Writes, c)
}

func (r *Room) runGroup(g *group, watch *stopwatch) {
	for _, s := range g.members {
		s.took = 0
	}
	if first := g.members[0]; r.now.Number%uint64(first.interval()) == 0 {
		r.beginStep()
		r.setInterval(first.interval())
		if first.declares() {
			r.runFrozen(g)
		} else {
			first.tick = r.now
			r.run(&first.guard, func() error { return first.Run(&first.tick) })
		}
		r.setInterval(1)
	}
	watch.share(g.members)
}

// runFrozen reports the members' faults once all have run, in the schedule's order.
func (r *Room) runFrozen(g *group) {
	for _, s := range g.members {
		s.tick = r.now
	}
	r.activity.group.Store(g)
	r.world.Freeze(func() { g.team.Run(g, len(g.members), g.threads()) })
	r.activity.group.Store(nil)
	for _, s := range g.members {
		r.run(&s.guard, func() error { return s.outcome })
		s.outcome = nil
	}
}

// threads returns more than one if the work beside the slowest member has lately been worth it.
func (g *group) threads() int {
	var sum, longest time.Duration
	for _, s := range g.members {
		sum, longest = sum+s.usual, max(longest, s.usual)
	}
	return parallel.Threads(min(len(g.members), 1+int((sum-longest)/wakeTime)))
}

// Do runs one member, on any thread.
func (g *group) Do(member, _ int) {
	s := g.members[member]
	if s.guard.off() {
		s.usual = 0
		return
	}
	start := time.Now()
	s.isRunning.Store(true)
	s.outcome = recovering(func() error { return s.Run(&s.tick) }, true)
	s.isRunning.Store(false)
	s.took = time.Since(start)
	s.usual += (s.took - s.usual) / 4
}
