package systems

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/parallel"
)

// wakeTime is about what it costs to bring in another thread.
const wakeTime = 50 * time.Microsecond

// A group is one step of the schedule. It is either a single system without Reads or Writes, or consecutive
// systems whose Reads and Writes let them run in parallel. The result is the same on any number of threads, so
// the measured run times that choose the number of threads affect only the speed.
type group struct {
	members []*scheduledSystem
	team    parallel.Team
	apart   []*group // a group for each member, for the ticks in which one of them must run alone
}

// formGroups divides a schedule into groups. The groups depend only on what the systems declare.
func formGroups(schedule []*scheduledSystem) (groups []*group) {
	for _, sys := range schedule {
		if last := len(groups) - 1; last >= 0 && !slices.ContainsFunc(groups[last].members, sys.excludes) {
			groups[last].members = append(groups[last].members, sys)
		} else {
			groups = append(groups, &group{members: []*scheduledSystem{sys}})
		}
	}
	return groups
}

func (sys *System) declaresAccess() bool { return len(sys.Reads)+len(sys.Writes) > 0 }

func (sys *System) interval() int { return max(sys.Every, 1) }

// excludes reports whether sys has to wait for a system that is earlier in the schedule. Systems with different
// intervals cannot run together, because Now returns the same Delta to all running systems.
func (sys *scheduledSystem) excludes(earlier *scheduledSystem) bool {
	return !sys.declaresAccess() || !earlier.declaresAccess() ||
		sys.Stage != earlier.Stage || sys.interval() != earlier.interval() ||
		slices.Contains(sys.After, earlier.Name) || slices.Contains(earlier.Before, sys.Name) ||
		slices.ContainsFunc(sys.Writes, earlier.uses) || slices.ContainsFunc(earlier.Writes, sys.uses)
}

func (sys *System) uses(c *ecs.Component) bool {
	return slices.Contains(sys.Reads, c) || slices.Contains(sys.Writes, c)
}

func (s *Simulation) runSystems() {
	for _, g := range s.linked.groups {
		if !slices.ContainsFunc(g.members, (*scheduledSystem).mustRunAlone) {
			s.runGroup(g)
			continue
		}
		if g.apart == nil {
			for i := range g.members {
				g.apart = append(g.apart, &group{members: g.members[i : i+1]})
			}
		}
		for _, single := range g.apart {
			s.runGroup(single)
		}
	}
}

func (sys *scheduledSystem) mustRunAlone() bool {
	return sys.exceedsAccess != nil && sys.exceedsAccess()
}

func (s *Simulation) runGroup(g *group) {
	for _, sys := range g.members {
		sys.took = 0
	}
	if first := g.members[0]; s.now.Number%uint64(first.interval()) == 0 && (first.idle == nil || !first.idle()) {
		s.beginStep()
		s.setInterval(first.interval())
		if first.declaresAccess() {
			s.runFrozen(g)
		} else {
			first.tick = s.now
			s.run(&first.guard, func() error { return first.Run(&first.tick) })
		}
		s.setInterval(1)
	}
	s.stopwatch.sharedLap(g.members)
}

// runFrozen runs a group's systems with the world frozen. Once all have run, it reports their faults in the
// schedule's order.
func (s *Simulation) runFrozen(g *group) {
	for _, sys := range g.members {
		sys.tick = s.now
	}
	s.activity.group.Store(g)
	s.world.Freeze(func() { g.team.Run(g, len(g.members), g.threads()) })
	s.activity.group.Store(nil)
	for _, sys := range g.members {
		s.run(&sys.guard, func() error { return sys.outcome })
		sys.outcome = nil
	}
}

// threads returns how many threads to run the group on. That is more than one only if the systems other than the
// slowest have recently taken, together, at least as long as waking a thread does.
func (g *group) threads() int {
	var sum, longest time.Duration
	for _, sys := range g.members {
		sum, longest = sum+sys.average, max(longest, sys.average)
	}
	return parallel.Threads(min(len(g.members), 1+int((sum-longest)/wakeTime)))
}

// Do runs one member, on any thread.
func (g *group) Do(member, _ int) {
	sys := g.members[member]
	if sys.guard.off() {
		sys.average = 0
		return
	}
	start := time.Now()
	sys.isRunning.Store(true)
	sys.outcome = CatchPanic(func() error { return sys.Run(&sys.tick) })
	sys.isRunning.Store(false)
	sys.took = time.Since(start)
	sys.average += (sys.took - sys.average) / 4
}
