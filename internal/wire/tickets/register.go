package tickets

import (
	"context"
	"crypto/rand"
	"strings"
	"time"
)

const (
	// Grace is how long a used ticket is remembered after it has expired, since a request may wait in a room's lobby
	// after its ticket was checked.
	Grace = time.Minute
	// RememberFor is how long a Ledger keeps an entry.
	RememberFor = Lifetime + Grace
)

// A ticket's entry in a Ledger is one of these:
//
//	nothing      the ticket is free
//	ROOM NONCE   one request has taken it for a room, and may give it back
//	ROOM         it stays with that room
//	!            its room has ended for good
const free, spent = "", "!"

// Register settles which room a ticket counts in. That room's save then says whether the ticket is used, so a crash
// takes back the use and its effects together. A Register is safe for concurrent use.
type Register struct{ Ledger Ledger }

// Take reports whether the ticket may count in a room, and if so keeps all other rooms from it. Call giveBack if the
// room has certainly not let the client in.
func (r Register) Take(ctx context.Context, id ID, room string) (isTaken bool, giveBack func(context.Context) error, err error) {
	own := room + " " + rand.Text()
	giveBack = func(ctx context.Context) error {
		return r.Ledger.ChangeTicket(ctx, id, func(entry string) string {
			if entry == own {
				return free
			}
			return entry
		})
	}
	err = r.Ledger.ChangeTicket(ctx, id, func(entry string) string {
		switch isTaken = entry == free || roomOf(entry) == room; {
		case entry == free || entry == own:
			return own
		case isTaken: // Another request may be let in, or has been, so neither can give the ticket back.
			return room
		}
		return entry
	})
	return isTaken && err == nil, giveBack, err
}

// Spend keeps a ticket that a room has taken from a later room of the same name. Call it before the room's save is deleted.
func (r Register) Spend(ctx context.Context, id ID, room string) error {
	return r.Ledger.ChangeTicket(ctx, id, func(entry string) string {
		if roomOf(entry) == room {
			return spent
		}
		return entry
	})
}

// RoomOf returns the room that has taken a ticket, or "" if the ticket is free or spent.
func (r Register) RoomOf(ctx context.Context, id ID) (room string, err error) {
	err = r.Ledger.ChangeTicket(ctx, id, func(entry string) string { room = roomOf(entry); return entry })
	return room, err
}

func roomOf(entry string) string {
	if entry == spent {
		return ""
	}
	room, _, _ := strings.Cut(entry, " ")
	return room
}
