package netsync

import (
	"errors"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/tickets"
	"github.com/tickwire/tickwire/systems/outbox"
)

// repeatFor is how long a room can tell a client of its move again, in case the first word was lost. It is as long as
// a client keeps dialing by default.
const repeatFor = time.Minute

// errMoved is the cause with which a room answers a client whose player it has moved.
var errMoved = errors.New("you are on your way to another room")

// transfers holds the sessions of players who have moved to another room. A client gets its ticket only once the move
// has left the room's outbox: by then a crash cannot undo the move, and the player's profile is free for the next room.
type transfers struct {
	*environment
	list    []*transfer // the oldest first
	byToken map[tokenHash]*transfer
	waiting []*transfer // those that have a link
}

type transfer struct {
	token    tokenHash
	key      outbox.Key // of the move's entry
	ticket   tickets.Ticket
	forgetAt time.Time
	// isIssued says that the client may have the ticket. Its expiry must then stay, or it would outlast the target's memory of it.
	isIssued bool
	link     *Link // the connection that waits for the ticket, or nil
}

// begin takes over the link, which may be nil, of a session whose player has moved.
func (t *transfers) begin(token tokenHash, link *Link, key outbox.Key, move outbox.Move) {
	now := time.Now()
	moved := &transfer{token: token, key: key, forgetAt: now.Add(tickets.Lifetime), link: link, ticket: tickets.Ticket{
		ID: tickets.NewID(), Expires: now.Add(tickets.Lifetime), From: t.room.Config().Name, To: move.To, Data: move.Data,
		Invites: move.Invited, Account: move.Account, Identity: move.Identity,
	}}
	if t.add(moved); len(t.list)%256 == 0 { // A room that is not saved has no other occasion.
		t.forgetOld()
	}
	if link != nil {
		link.release()
		t.waiting = append(t.waiting, moved)
	}
}

func (t *transfers) add(moved *transfer) {
	t.list, t.byToken[moved.token] = append(t.list, moved), moved
}

func (t *transfers) isDelivered(moved *transfer) bool { return !t.room.Outbox().Has(moved.key) }

// attend sends the waiting clients on whose moves are delivered, and keeps the others' connections alive.
func (t *transfers) attend() {
	t.waiting = slices.DeleteFunc(t.waiting, func(moved *transfer) bool {
		switch in := moved.link.takeInput(nil); { // Whatever the client still sends was meant for this room.
		case in.lost || in.goodbye || in.malformed != nil:
			moved.hangUp(nil)
		case t.isDelivered(moved):
			moved.hangUp(new(t.issue(moved)))
		default:
			moved.link.keepAlive(false)
		}
		return moved.link == nil
	})
}

func (moved *transfer) hangUp(closing *wire.Close) {
	moved.link.end(closing)
	moved.link = nil
}

func (t *transfers) issue(moved *transfer) wire.Close {
	now := time.Now()
	if moved.forgetAt = now.Add(repeatFor); !moved.isIssued {
		moved.isIssued, moved.ticket.Expires = true, now.Add(tickets.Lifetime)
	}
	return t.config.Tickets.Transfer(moved.ticket, "")
}

// answer returns what to tell a client that tries to resume the session.
func (t *transfers) answer(moved *transfer, request Request) wire.Close {
	switch {
	case !request.FollowsMoves():
		return cannotFollow(moved.ticket.To)
	case !t.isDelivered(moved):
		return wire.Close{Code: wire.CloseBusy, Reason: errMoved.Error()}
	}
	return t.issue(moved)
}

func cannotFollow(room string) wire.Close {
	return wire.Close{Code: wire.CloseLeft, Reason: "the game has moved you to the room " + room + ", and your client cannot follow"}
}

// end sends on the clients that can go, and closes the other connections.
func (t *transfers) end(closing wire.Close) {
	t.attend()
	for _, moved := range t.waiting {
		moved.hangUp(&closing)
	}
	t.waiting = nil
}

// forward leaves the delivered moves with the server, when the room ends for good.
func (t *transfers) forward() {
	t.forgetOld()
	for _, moved := range t.list {
		if t.isDelivered(moved) {
			t.issue(moved)
			t.config.Tickets.Forwarding.Keep(moved.token, moved.ticket, repeatFor, time.Now())
		}
	}
}

// Forwarded returns what to tell a client that tries to resume a session, if a room that has ended has moved its player.
func Forwarded(request Request, sealer *tickets.Sealer) (answer wire.Close, isMoved bool) {
	if !request.Resuming() {
		return wire.Close{}, false
	}
	ticket, isMoved := sealer.Forwarding.Find(hashToken(request.resume))
	switch {
	case !isMoved:
		return wire.Close{}, false
	case !request.FollowsMoves():
		return cannotFollow(ticket.To), true
	}
	return sealer.Transfer(ticket, ""), true
}

// forgetOld drops the transfers that no client will ask for any more.
func (t *transfers) forgetOld() {
	now := time.Now()
	t.list = slices.DeleteFunc(t.list, func(moved *transfer) bool {
		isOld := now.After(moved.forgetAt) && moved.link == nil && t.isDelivered(moved)
		if isOld {
			delete(t.byToken, moved.token)
		}
		return isOld
	})
}

func (t *transfers) append(dst []byte) []byte {
	dst = pack.AppendUint(dst, len(t.list))
	for _, moved := range t.list {
		dst = moved.key.Append(append(dst, moved.token[:]...))
		dst = moved.ticket.Append(pack.AppendUint(dst, uint64(moved.forgetAt.Unix())))
	}
	return dst
}

func (t *transfers) read(in *pack.Reader) {
	for range in.Items {
		moved := &transfer{isIssued: true} // The room may have gone on after this save.
		copy(moved.token[:], in.Take(uint64(len(moved.token))))
		moved.key, moved.forgetAt, moved.ticket = outbox.ReadKey(in), time.Unix(int64(in.Uint()), 0), tickets.Read(in)
		t.add(moved)
	}
}
