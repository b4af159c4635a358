package tickets

import (
	"crypto/rand"
	"time"

	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/netsync/transport"
)

// Lifetime is how long a ticket is good for.
const Lifetime = 10 * time.Minute

// ID tells one move from all others.
type ID [12]byte

// NewID returns a random id.
func NewID() (id ID) {
	rand.Read(id[:])
	return id
}

// Ticket lets a client into the room that the game has sent its player to.
type Ticket struct {
	ID       ID
	Expires  time.Time
	From     string // the room that the player has left; empty if the player has been turned away since
	To       string // a room's name, or *KIND
	Data     any    // for the target's OnJoin; see package payload for the types
	Invites  bool   // The player gets in even if the room is not open.
	Account  string
	Identity string // empty for a guest
}

// Fallback returns the ticket for a client that has been turned away: back to its old room, and from there to the main
// room. After the main room there is none. The id and the expiry stay, so being turned away again gains a client nothing.
func (t Ticket) Fallback() (next Ticket, ok bool) {
	if next = t.ToMain(); t.From != "" {
		next.To, next.Invites = t.From, true
		return next, true
	}
	return next, t.To != transport.DefaultRoom
}

// GivesAnything reports whether the ticket says more than who the player is. Only the rest must not count twice.
func (t Ticket) GivesAnything() bool { return t.From != "" || t.Invites }

// Bare returns a ticket for the same room, which says only who the player is.
func (t Ticket) Bare() Ticket {
	return Ticket{ID: t.ID, Expires: t.Expires, To: t.To, Account: t.Account, Identity: t.Identity}
}

// ToMain returns a ticket for the main room, which says only who the player is.
func (t Ticket) ToMain() Ticket {
	t.To = transport.DefaultRoom
	return t.Bare()
}

// Append appends the ticket, unsealed.
func (t Ticket) Append(dst []byte) []byte {
	dst = pack.AppendUint(append(dst, t.ID[:]...), uint64(t.Expires.Unix()))
	dst = payload.Append(pack.AppendText(pack.AppendText(dst, t.From), t.To), t.Data)
	return pack.AppendText(pack.AppendText(pack.AppendBool(dst, t.Invites), t.Account), t.Identity)
}

// Read reads what Append has written.
func Read(in *pack.Reader) (t Ticket) {
	copy(t.ID[:], in.Take(uint64(len(t.ID))))
	t.Expires, t.From, t.To, t.Data = time.Unix(int64(in.Uint()), 0), in.Text(), in.Text(), payload.Read(in)
	t.Invites, t.Account, t.Identity = in.Bool(), in.Text(), in.Text()
	return t
}
