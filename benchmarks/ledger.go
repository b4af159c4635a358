package benchmarks

import (
	"slices"
	"time"
)

// A ledger sums the bytes and the systems' times of an audience's ticks.
type ledger struct {
	*audience
	bytesBefore int
	ticks       int
	lastTick    uint64
	spent       []SystemTime
}

// newLedger counts from the next tick on.
func newLedger(a *audience) *ledger {
	return &ledger{audience: a, bytesBefore: a.bytes(), lastTick: a.room.Now().Number}
}

// settle books the last tick, once, and lets the clients take it in. Times are
// summed by name, since the schedule may change while a room runs.
func (l *ledger) settle() error {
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

func (l *ledger) report(r *Result) {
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
