package benchmarks

import (
	"slices"
	"time"
)

// tickTotals sums the bytes that a clientGroup receives and the time that each system takes.
type tickTotals struct {
	*clientGroup
	bytesBefore int
	ticks       int
	lastTick    uint64
	spent       []SystemTime
}

// newTickTotals starts counting at the next tick.
func newTickTotals(a *clientGroup) *tickTotals {
	return &tickTotals{clientGroup: a, bytesBefore: a.bytes(), lastTick: a.room.Now().Number}
}

// addTick adds the latest tick to the totals, unless it has been added, and lets the clients
// decode it. Times are summed by name, since the schedule may change while a room runs.
func (l *tickTotals) addTick() error {
	if now := l.room.Now().Number; now != l.lastTick {
		l.ticks, l.lastTick = l.ticks+1, now
		for _, timing := range l.room.Timings() {
			i := slices.IndexFunc(l.spent, func(s SystemTime) bool { return s.Name == timing.Name })
			if i < 0 {
				i, l.spent = len(l.spent), append(l.spent, SystemTime{Name: timing.Name})
			}
			l.spent[i].PerTick += timing.Took
		}
	}
	return l.sync()
}

func (l *tickTotals) report(r *Result) {
	r.BytesPerTick = float64(l.bytes()-l.bytesBefore) / float64(l.ticks)
	how := map[string]string{}
	for _, s := range l.room.Systems() {
		if s.Describe != nil {
			how[s.Name] = s.Describe()
		}
	}
	for _, s := range l.spent {
		r.Systems = append(r.Systems, SystemTime{s.Name, s.PerTick / time.Duration(l.ticks), how[s.Name]})
	}
}
