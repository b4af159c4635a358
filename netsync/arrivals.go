package netsync

import (
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/wire/tickets"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

// arrivals remembers the tickets that have let players in, until they expire, so that each counts only once in this
// room. The server keeps a ticket from other rooms; see tickets.Register.
type arrivals struct {
	*environment
	list    []arrival // the oldest first
	players map[tickets.ID]ecs.Entity
}

type arrival struct {
	id      tickets.ID
	expires time.Time
}

// playerOf returns the player that a ticket has let in, or None. The ticket may be nil.
func (a *arrivals) playerOf(ticket *tickets.Ticket) ecs.Entity {
	if ticket == nil {
		return ecs.None
	}
	return a.players[ticket.ID]
}

// join is Room.Join, with what a ticket gives if it is unused. The ticket may be nil.
func (a *arrivals) join(applicant systems.Applicant, ticket *tickets.Ticket) (ecs.Entity, error) {
	if ticket == nil || a.playerOf(ticket) != ecs.None || !a.isForHere(ticket) {
		return a.room.Join(applicant)
	}
	if applicant.Invited = ticket.Invites; ticket.From != "" {
		applicant.Moved = &outbox.Moved{From: ticket.From, Data: ticket.Data}
	}
	player, err := a.room.Join(applicant)
	if err != nil {
		return ecs.None, err
	}
	a.add(arrival{ticket.ID, time.Now().Add(tickets.Lifetime)}, player) // After a crash, a move may have tickets with two expiries.
	return player, nil
}

func (a *arrivals) isForHere(ticket *tickets.Ticket) bool {
	kind, isAny := transport.AnyOfKind(ticket.To)
	return ticket.To == a.room.Config().Name || isAny && kind == a.room.Kind()
}

// UsedTickets returns the tickets that have let a player into the room, and may not have expired yet.
func (r *Replicator) UsedTickets() (ids []tickets.ID) {
	r.admission.arrivals.forgetOld()
	for _, used := range r.admission.arrivals.list {
		ids = append(ids, used.id)
	}
	return ids
}

func (a *arrivals) add(used arrival, player ecs.Entity) {
	a.list, a.players[used.id] = append(a.list, used), player
	a.forgetOld()
}

func (a *arrivals) forgetOld() {
	for limit := time.Now().Add(-tickets.Grace); len(a.list) > 0 && a.list[0].expires.Before(limit); a.list = a.list[1:] {
		delete(a.players, a.list[0].id)
	}
}

func (a *arrivals) append(dst []byte) []byte {
	dst = pack.AppendUint(dst, len(a.list))
	for _, used := range a.list {
		dst = pack.AppendUint(pack.AppendUint(append(dst, used.id[:]...), uint64(used.expires.Unix())), a.players[used.id])
	}
	return dst
}

func (a *arrivals) read(in *pack.Reader) {
	for range in.Items {
		var id tickets.ID
		copy(id[:], in.Take(uint64(len(id))))
		a.add(arrival{id, time.Unix(int64(in.Uint()), 0)}, ecs.Entity(in.Uint()))
	}
}
