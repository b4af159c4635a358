package rooms

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

// passOverAfter is how long a room may go without finishing a tick, and still get
// clients who would take any room.
const passOverAfter = 3 * time.Second

// Join takes a client to the room that it asks for, and starts that room if need be. The
// link has the room's answer, which may be a refusal. Without a link, the farewell says
// why the client has reached no room.
func (s *Set) Join(ctx context.Context, request netsync.Request) (*netsync.Link, wire.Close) {
	join := s.joinNamed
	if request.Room == transport.AnyRoom {
		join = s.joinAny
	} else if !transport.ValidRoom(request.Room) {
		return nil, wire.Close{Code: wire.CloseRefused, Reason: fmt.Sprintf("%.64q is no room's name: that is 1 to 64 of a-z, 0-9, _ and -", request.Room)}
	}
	// A client that has failed to sign in can only resume, so no new room is started for it.
	if request.SignInError != nil && !s.isRunningOrSaved(ctx, request.Room) {
		return nil, wire.Close{Code: wire.CloseSignIn, Reason: request.SignInError.Error()}
	}
	link, err := join(ctx, request)
	if err != nil {
		return nil, s.farewell(err)
	}
	return link, wire.Close{}
}

func (s *Set) isRunningOrSaved(ctx context.Context, name string) bool {
	return s.find(name) != nil || s.config.Store != nil && s.config.Store.Has(ctx, name)
}

func (s *Set) joinNamed(ctx context.Context, request netsync.Request) (*netsync.Link, error) {
	for {
		if err := s.place(ctx, request); err != nil {
			return nil, err
		}
		h, err := s.hostFor(request.Room)
		if err != nil {
			return nil, err
		}
		link, err := h.ask(ctx, request)
		if err == nil && !errors.Is(link.Wait(), netsync.ErrClosed) || err != nil && !errors.Is(err, saves.ErrElsewhere) {
			return link, err
		}
		select { // the next room of that name answers
		case <-h.done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// joinAny tries listed rooms until one has a seat. Every new room that starts open lets at least
// one client in, so a crowd gets through.
func (s *Set) joinAny(ctx context.Context, request netsync.Request) (*netsync.Link, error) {
	tried := map[*host]bool{}
	for ctx.Err() == nil {
		if err := s.placeAny(request, tried); err != nil {
			return nil, err
		}
		h, isNew, err := s.promiseSeat(tried)
		if err != nil {
			return nil, err
		}
		tried[h] = true
		asked := request
		if isNew {
			asked.Room = h.name // the room is this client's, even if its game unlists it
		}
		link, err := h.ask(ctx, asked)
		isSettled := err == nil && !hasNoSeat(link.Wait())
		h.expect(-1)
		if isSettled || isNew && (err != nil || h.startedShut) {
			return link, err
		}
	}
	return nil, ctx.Err()
}

func hasNoSeat(refusal error) bool {
	return errors.Is(refusal, systems.ErrRoomFull) || errors.Is(refusal, systems.ErrRoomNotOpen) ||
		errors.Is(refusal, netsync.ErrClosed) || errors.Is(refusal, netsync.ErrPaused)
}

// promiseSeat picks the fullest listed room with a seat, so that players meet, or else starts one.
func (s *Set) promiseSeat(tried map[*host]bool) (best *host, isNew bool, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	fewest := 0
	for _, h := range s.hosts {
		free := h.freeSeats()
		if free > 0 && !tried[h] && (best == nil || free < fewest || free == fewest && h.name == mainRoom) {
			best, fewest = h, free
		}
	}
	if isNew = best == nil; isNew {
		if best, err = s.hostForLocked(strings.ToLower(rand.Text()[:10]), true); err != nil {
			return nil, false, err
		}
	}
	best.expect(1)
	return best, isNew, nil
}

// freeSeats returns how many clients who would take any room may come to this one.
func (h *host) freeSeats() int {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	isStalled := h.phase == running && time.Since(h.infoAt) > passOverAfter
	if h.phase == ended || isStalled || !h.info.Listed || !h.info.Open || h.info.Paused {
		return 0
	}
	return h.info.MaxPlayers - h.info.Players - h.arriving
}

func (h *host) expect(clients int) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.arriving += clients
}

// ask hands a request to the room, once that has started, and waits for the answer.
func (h *host) ask(ctx context.Context, request netsync.Request) (link *netsync.Link, err error) {
	h.asking.Add(1)
	if err = h.started(ctx); err == nil {
		link = h.replicator.Open(request)
		err = h.replicator.Await(ctx, link)
	}
	h.asking.Add(-1)
	if err != nil {
		return nil, err
	}
	// A room that only has no seat yet runs on, since its game may be about to open it.
	if refusal := link.Wait(); refusal != nil && !hasNoSeat(refusal) {
		h.stopIfUnwanted(ctx)
	}
	return link, nil
}

// farewell tells a client no more than it should know: other errors may name the server's files.
func (s *Set) farewell(cause error) wire.Close {
	_, isLimit := errors.AsType[limitError](cause)
	moved, isMoved := errors.AsType[movedError](cause)
	switch {
	case isMoved:
		return wire.Close{Code: wire.CloseMoved, Reason: moved.address}
	case s.life.Err() != nil || errors.Is(cause, context.Canceled):
		return s.Farewell()
	case isLimit:
		return wire.Close{Code: wire.CloseBusy, Reason: cause.Error()}
	case s.shared != nil && s.shared.Health() != nil: // the client is to ask another node, and not this one again
		return wire.Close{Code: wire.CloseSuspended, Reason: "the node has lost touch with its cluster"}
	case errors.Is(cause, saves.ErrUnavailable):
		return wire.Close{Code: wire.CloseBusy, Reason: saves.ErrUnavailable.Error()}
	case errors.Is(cause, context.DeadlineExceeded):
		return wire.Close{Code: wire.CloseBusy, Reason: "the room is taking too long to answer"}
	case errors.Is(cause, saves.ErrQuota):
		return wire.Close{Code: wire.CloseRefused, Reason: saves.ErrQuota.Error()}
	}
	return wire.Close{Code: wire.CloseRefused, Reason: "the room cannot start; the server's log says why"}
}

// Farewell is what a client hears when the server stops. If rooms outlast that, it keeps dialing.
func (s *Set) Farewell() wire.Close {
	if s.config.Store != nil && !s.config.InMemory {
		return wire.Close{Code: wire.CloseSuspended, Reason: ErrShuttingDown.Error()}
	}
	return wire.Close{Code: wire.CloseShutdown, Reason: ErrShuttingDown.Error()}
}
