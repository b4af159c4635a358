package rooms

import (
	"runtime"
	"time"
)

const (
	turnsPerCore = 4
	// longestTurn keeps a slow or stuck room from holding up the others.
	longestTurn = 20 * time.Millisecond
)

// turns bounds how many rooms are ready to tick at once. Go runs the goroutines that the
// network wakes only now and then while others are waiting. So without this, a server with
// more rooms than it can tick would fall silent, instead of slowing down.
type turns chan struct{}

func newTurns() turns { return make(turns, turnsPerCore*runtime.GOMAXPROCS(0)) }

// A turn is one room's way to take turns.
type turn struct {
	all     turns
	overdue *time.Timer
}

func (t *turn) begin() {
	t.all <- struct{}{}
	if t.overdue == nil {
		t.overdue = time.AfterFunc(longestTurn, func() { <-t.all })
	} else {
		t.overdue.Reset(longestTurn)
	}
}

// end sends a room that is late to the back of the queue in which the network's goroutines
// wait, and only then passes its turn on. Meanwhile other rooms find no turn, and leave the queue.
func (t *turn) end(isLate bool) {
	if !t.overdue.Stop() {
		return
	}
	if isLate {
		runtime.Gosched()
	}
	<-t.all
}
