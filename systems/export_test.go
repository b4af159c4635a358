package systems

import "time"

// SkipTo sets the number of the last tick.
func (r *Room) SkipTo(number uint64) { r.setTick(number) }

// Groups returns the names of the systems that may run side by side, step by step.
func (r *Room) Groups() (groups [][]string) {
	for _, g := range r.linked.groups {
		var names []string
		for _, s := range g.members {
			names = append(names, s.Name)
		}
		groups = append(groups, names)
	}
	return groups
}

// SetUsualTime makes every system seem to have taken so long of late.
func (r *Room) SetUsualTime(took time.Duration) {
	for _, s := range r.linked.schedule {
		s.average = took
	}
}

// FirstGroupThreads returns how many threads the schedule's first step would get.
func (r *Room) FirstGroupThreads() int { return r.linked.groups[0].threads() }
