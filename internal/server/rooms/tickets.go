package rooms

// A ticket counts once. This file lets it count in one room only, and that room's replicator lets it count once there.

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/wire/roomname"
	"github.com/tickwire/tickwire/internal/wire/tickets"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
)

// ticketTimeout is how long a join waits for the ledger. It is shorter than resumeWait, for the same reason.
const ticketTimeout = 2 * time.Second

// errLedger tells a client to try again later, since its ticket cannot be stored in any room.
var errLedger = fmt.Errorf("storing a ticket: %w", saves.ErrUnavailable)

// registerFor returns a register in the store, if the store outlasts the server. The store may be nil.
func registerFor(store saves.Store) tickets.Register {
	if ledger, is := store.(tickets.Ledger); is {
		return tickets.Register{Ledger: ledger}
	}
	return tickets.Register{Ledger: &tickets.MemoryLedger{}}
}

// roomToAsk returns the room that a request is for. A client whose ticket for *KIND some room has taken goes there
// again, since its Welcome may have been lost.
func (s *Set) roomToAsk(ctx context.Context, request netsync.Request) (string, error) {
	if _, isAny := transport.AnyOfKind(request.Room); !isAny || request.Ticket == nil {
		return request.Room, nil
	}
	ctx, cancel := context.WithTimeout(ctx, ticketTimeout)
	defer cancel()
	room, err := s.register.RoomOf(ctx, request.Ticket.ID)
	if err != nil {
		return "", s.ledgerFailed(err)
	}
	if room == "" || !s.Exists(ctx, room) {
		return request.Room, nil
	}
	return room, nil
}

// enterWithTicket is enter for a request that may have a ticket. A ticket that cannot count here says only who the player is.
func (r *roomRunner) enterWithTicket(ctx context.Context, request netsync.Request) (*netsync.Link, error) {
	if request.Ticket == nil || !request.Ticket.GivesAnything() {
		return r.enter(ctx, request)
	}
	taking, cancel := context.WithTimeout(ctx, ticketTimeout)
	isTaken, giveBack, err := r.set.register.Take(taking, request.Ticket.ID, r.name)
	cancel()
	if err != nil && !request.Resuming() { // A session that is still good needs no ticket.
		return nil, r.set.ledgerFailed(err)
	}
	if !isTaken {
		request.Ticket = new(request.Ticket.Bare())
		return r.enter(ctx, request)
	}
	link, err := r.enter(ctx, request)
	mayBeIn := err == nil && link.Wait() == nil || errors.Is(err, netsync.ErrMayHaveJoined)
	if !mayBeIn {
		giving, cancel := context.WithTimeout(context.Background(), ticketTimeout)
		defer cancel()
		_ = giveBack(giving) // After a failure the ticket stays with this room, which is safe.
	}
	return link, err
}

// spendTickets keeps the tickets that the room has used from a later room of its name, when the room ends for good.
func (r *roomRunner) spendTickets() error {
	if roomname.IsCreated(r.name) { // No later room has this name.
		return nil
	}
	for _, id := range r.replicator.UsedTickets() {
		if err := callStore(func(ctx context.Context) error { return r.set.register.Spend(ctx, id, r.name) }); err != nil {
			return r.set.ledgerFailed(err)
		}
	}
	return nil
}

// ledgerFailed logs a failure of the ledger, and returns errLedger.
func (s *Set) ledgerFailed(cause error) error {
	if !errors.Is(cause, context.Canceled) {
		s.ledgerErrors.Do(func() {
			s.config.Logger.Error("the use of a ticket cannot be stored, so moves wait", "cause", cause.Error())
		})
	}
	return errLedger
}
