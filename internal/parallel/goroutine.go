package parallel

import "sync"

// Goroutine identifies a goroutine among all that are alive. It is never zero.
type Goroutine uintptr

// helpers maps each goroutine that a Team has started to its leader, the goroutine that it works for.
var helpers = struct {
	sync.Mutex
	leaders map[Goroutine]Goroutine
}{leaders: map[Goroutine]Goroutine{}}

// Leader returns the goroutine that the caller works for. That is the caller itself, unless
// a Team has started it.
func Leader() Goroutine {
	self := Self()
	helpers.Lock()
	defer helpers.Unlock()
	if leader, isHelper := helpers.leaders[self]; isHelper {
		return leader
	}
	return self
}

// workFor runs a helper's share of a job.
func (t *Team) workFor(leader Goroutine) {
	self := Self()
	helpers.Lock()
	helpers.leaders[self] = leader
	helpers.Unlock()
	defer func() {
		helpers.Lock()
		delete(helpers.leaders, self)
		helpers.Unlock()
	}()
	t.work(int(t.threads.Add(1)))
}
