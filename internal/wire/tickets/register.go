package tickets

import (
	"sync"
	"time"
)

// Grace is how long a used ticket is remembered after it has expired, since a request may wait in a room's lobby
// after its ticket was checked.
const Grace = time.Minute

// Register remembers which of a server's rooms has taken each ticket. A room knows only the tickets that it has taken
// itself, while other rooms of its kind, and a later room of its name, would accept them too. The zero value works, and
// is safe for concurrent use.
type Register struct {
	mutex  sync.Mutex
	takers expiring[ID, taker]
}

type taker struct {
	room     string // empty if the ticket is free again, or if the room has ended
	hasEnded bool
}

// Take reports whether the ticket is free for a room, and if so keeps all other rooms from it.
func (r *Register) Take(t *Ticket, room string, now time.Time) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if earlier := r.takers.values[t.ID]; earlier != (taker{}) {
		return earlier.room == room
	}
	r.takers.put(t.ID, taker{room: room}, t.Expires.Add(Grace), now)
	return true
}

// GiveBack frees a ticket whose client the room has refused.
func (r *Register) GiveBack(id ID, room string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.takers.values[id].room == room {
		r.takers.values[id] = taker{}
	}
}

// Spend keeps a ticket from every room, because the room that has taken it has ended for good.
func (r *Register) Spend(id ID, expires, now time.Time) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.takers.put(id, taker{hasEnded: true}, expires.Add(Grace), now)
}

// RoomOf returns the room that has taken a ticket, or "" if there is none or it has ended.
func (r *Register) RoomOf(id ID) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.takers.values[id].room
}
