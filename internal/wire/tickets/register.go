package tickets

import (
	"sync"
	"time"
)

// Register remembers which room has taken each ticket for *KIND. Many rooms would accept such a ticket, and each knows
// only the tickets that it has taken itself. The zero value works, and is safe for concurrent use.
type Register struct {
	mutex sync.Mutex
	rooms map[ID]string
	order []Ticket // only ids and expiries, the oldest first
}

// Take reports whether the ticket is free for a room, and if so keeps all other rooms from it.
func (r *Register) Take(t *Ticket, room string, now time.Time) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for len(r.order) > 0 && now.After(r.order[0].Expires) {
		delete(r.rooms, r.order[0].ID)
		r.order = r.order[1:]
	}
	taker, isKnown := r.rooms[t.ID]
	if taker != "" {
		return taker == room
	}
	if r.rooms == nil {
		r.rooms = map[ID]string{}
	}
	if r.rooms[t.ID] = room; !isKnown {
		r.order = append(r.order, Ticket{ID: t.ID, Expires: t.Expires})
	}
	return true
}

// GiveBack frees a ticket whose client the room has refused.
func (r *Register) GiveBack(id ID, room string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.rooms[id] == room {
		r.rooms[id] = ""
	}
}

// RoomOf returns the room that has taken a ticket, or "".
func (r *Register) RoomOf(id ID) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.rooms[id]
}
