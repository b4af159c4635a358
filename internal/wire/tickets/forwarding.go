package tickets

import (
	"crypto/sha256"
	"sync"
	"time"
)

// Forwarding keeps the tickets of players whom a room has moved just before it ended, for clients that have missed the
// word. The key is the hash of the session's resume token. The zero value works, and is safe for concurrent use.
type Forwarding struct {
	mutex   sync.Mutex
	tickets expiring[[sha256.Size]byte, Ticket]
}

// Keep stores a session's ticket for at least this long.
func (f *Forwarding) Keep(session [sha256.Size]byte, t Ticket, length time.Duration, now time.Time) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.tickets.put(session, t, now.Add(length), now)
}

// Find returns the ticket that is kept for a session.
func (f *Forwarding) Find(session [sha256.Size]byte) (t Ticket, found bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	t, found = f.tickets.values[session]
	return t, found
}
