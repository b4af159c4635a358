package rooms

import (
	"runtime"
	"time"
)

const (
	tickSlotsPerCore = 4
	// maxSlotTime is how long a tick may keep its slot. After that the slot is freed, so that a slow or stuck room
	// does not hold up the others.
	maxSlotTime = 20 * time.Millisecond
)

// tickSlots is a semaphore that bounds how many rooms are ready to tick at once. While other goroutines
// are runnable, Go only rarely runs those that the network wakes. So without this bound, a server with
// more rooms than it can tick would fall silent, instead of slowing down.
type tickSlots chan struct{}

func newTickSlots() tickSlots { return make(tickSlots, tickSlotsPerCore*runtime.GOMAXPROCS(0)) }

// A tickSlot is one room's use of the tickSlots.
type tickSlot struct {
	all     tickSlots
	overdue *time.Timer
	isLate  bool // the room's next tick was due before the present tick began
}

func (t *tickSlot) acquire() {
	t.all <- struct{}{}
	if t.overdue == nil {
		t.overdue = time.AfterFunc(maxSlotTime, func() { <-t.all })
	} else {
		t.overdue.Reset(maxSlotTime)
	}
}

// release frees the slot. A late room first yields, which puts it behind the network's goroutines in
// Go's run queue. Other rooms find no slot meanwhile and block, so the network's goroutines get to run.
func (t *tickSlot) release() {
	if !t.overdue.Stop() {
		return
	}
	if t.isLate {
		runtime.Gosched()
	}
	<-t.all
}
