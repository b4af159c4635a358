package server

import (
	"cmp"
	"context"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/tickets"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
)

// busyPatience is how long after a move a client keeps asking for a room that is busy, before it is sent back.
const busyPatience = 20 * time.Second

// openTicket gives a signed-in request its ticket, if the client has brought one that is good for it. The ticket then
// says who the client is, even if its sign-in token has expired since it first joined.
func (h *handshaker) openTicket(request *netsync.Request) {
	ticket := h.tickets.Open(request.SealedTicket, time.Now())
	if ticket == nil || request.Identity != "" && request.Identity != ticket.Identity {
		return
	}
	// A client that reconnects knows the name of the room that *KIND has led to. That room checks its own kind.
	_, isForAny := transport.AnyOfKind(ticket.To)
	if ticket.To != request.Room && (!isForAny || !request.Resuming() || !transport.ValidRoom(request.Room)) {
		return
	}
	request.Ticket, request.Account, request.Identity, request.SignInError = ticket, ticket.Account, ticket.Identity, nil
}

// fallback returns where to send a refused client instead, if anywhere. A client that the game has moved goes back to
// its old room, and from there to the main room. So does one that cannot return to a room that it was moved to, or
// to a room that is gone. The link and the refusal are what Set.Join has returned.
func (h *handshaker) fallback(ctx context.Context, request netsync.Request, link *netsync.Link, refusal wire.Close) (transfer wire.Close, ok bool) {
	if link != nil {
		if link.Wait() == nil {
			return wire.Close{}, false
		}
		refusal = link.Refusal()
	} else if refusal.Code == wire.CloseTransfer { // A room that has ended since has moved the player.
		return refusal, true
	}
	ticket, reason := request.Ticket, cmp.Or(refusal.Reason, "the room has refused you")
	isFinal := refusal.Code == wire.CloseRefused || refusal.Code == wire.CloseFull
	if ticket != nil && !request.Resuming() {
		isOverdue := refusal.Code == wire.CloseBusy && ticket.From != "" && time.Until(ticket.Expires) < tickets.Lifetime-busyPatience
		if next, has := ticket.Fallback(); has && (isFinal || isOverdue) {
			return h.tickets.Transfer(next, reason), true
		}
		return wire.Close{}, false
	}
	switch {
	case !isFinal || !request.FollowsMoves() || request.Room == transport.DefaultRoom:
		return wire.Close{}, false
	case ticket != nil:
		return h.tickets.Transfer(ticket.ToMain(), reason), true
	}
	isStranded := request.SealedTicket != "" || request.Resuming() && link == nil && !h.rooms.Exists(ctx, request.Room)
	return wire.Close{Code: wire.CloseTransfer, Reason: reason, Room: transport.DefaultRoom}, isStranded
}
