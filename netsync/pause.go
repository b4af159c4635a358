package netsync

import (
	"errors"

	"github.com/tickwire/tickwire/internal/wire"
)

// ErrPaused is why a replicator refuses clients after SetPaused.
var ErrPaused = errors.New("the room is paused; try again when it runs")

// SetPaused says whether the room has stopped ticking for a while. Only a tick can admit
// a client, so those who come meanwhile are told that the server is busy. One that is
// reconnecting then keeps dialing.
func (r *Replicator) SetPaused(paused bool) {
	r.mutex.Lock()
	r.paused = paused
	r.mutex.Unlock()
	if paused {
		for _, link := range r.takeArrivals() {
			link.refusePaused()
		}
	}
}

func (l *Link) refusePaused() {
	l.refuse(wire.Close{Code: wire.CloseBusy, Reason: ErrPaused.Error()}, ErrPaused)
}

// KeepAlive tells the clients of a paused room that it is still there. Call it at
// least once a second.
func (r *Replicator) KeepAlive() {
	for _, s := range r.sessions {
		if s.link != nil && s.link.backlog() == 0 { // or they would pile up for one that has gone
			s.link.queue([]byte{byte(wire.TypeKeepAlive)})
		}
	}
}
