package rooms

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/internal/server/database"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/roomname"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

// Join takes a client to the room that it asks for, and starts that room if need be. The
// link has the room's answer, which may be a refusal. Without a link, the Close says
// why the client has reached no room.
func (s *Set) Join(ctx context.Context, request netsync.Request) (*netsync.Link, wire.Close) {
	if answer, isMoved := netsync.Forwarded(request, s.tickets); isMoved {
		return nil, answer
	}
	var err error
	if request.Room, err = s.roomToAsk(ctx, request); err != nil {
		return nil, s.refusalFor(err)
	}
	join := s.joinNamed
	if _, isAny := transport.AnyOfKind(request.Room); isAny {
		join = s.joinAny
	} else if !transport.ValidRoom(request.Room) {
		return nil, wire.Close{Code: wire.CloseRefused, Reason: fmt.Sprintf("%.64q is no room's name: that is 1 to 64 of a-z, 0-9, _ and -", request.Room)}
	}
	// A client that has failed to sign in can only resume, so no new room is started for it.
	if request.SignInError != nil && !s.isRunningOrSaved(ctx, request.Room) {
		return nil, wire.Close{Code: wire.CloseSignIn, Reason: request.SignInError.Error()}
	}
	if err := s.mayAsk(ctx, request); err != nil {
		return nil, wire.Close{Code: wire.CloseRefused, Reason: err.Error()}
	}
	link, err := join(ctx, request)
	if err != nil {
		return nil, s.refusalFor(err)
	}
	return link, wire.Close{}
}

// mayAsk returns the reason why the game does not let a client ask for a room, or nil.
func (s *Set) mayAsk(ctx context.Context, request netsync.Request) error {
	game := s.currentGame()
	isMovedThere := request.Ticket != nil && request.Ticket.To == request.Room // The game may move a player to any kind.
	switch kind, isAny := transport.AnyOfKind(request.Room); {
	case isAny && !game.Kinds()[kind].Public && !isMovedThere:
		return fmt.Errorf("the game has no public kind of room %q", kind)
	case !isAny && game.Settings().PlayersCannotStartRooms && request.Room != mainRoom && !s.isRunningOrSaved(ctx, request.Room):
		return fmt.Errorf("there is no room %q", request.Room)
	}
	return nil
}

func (s *Set) isRunningOrSaved(ctx context.Context, name string) bool {
	return s.find(name) != nil || s.store != nil && s.store.Has(ctx, name)
}

func (s *Set) joinNamed(ctx context.Context, request netsync.Request) (*netsync.Link, error) {
	for {
		if err := s.place(ctx, request); err != nil {
			return nil, err
		}
		r, err := s.runnerFor(request.Room)
		if err != nil {
			return nil, err
		}
		link, err := r.join(ctx, request)
		hasEnded := err == nil && errors.Is(link.Wait(), netsync.ErrClosed)
		wasOnlyLookedUp := errors.Is(err, errNoSave) && !roomname.IsCreated(request.Room) // See Set.restore.
		if !hasEnded && !wasOnlyLookedUp && !errors.Is(err, saves.ErrElsewhere) {
			return link, err
		}
		if err := r.awaitDone(ctx); err != nil { // The next room with that name answers.
			return nil, err
		}
		if answer, isMoved := netsync.Forwarded(request, s.tickets); isMoved {
			return nil, forwardedError{answer}
		}
	}
}

// A forwardedError has the answer for a client whose room has ended during its join, after moving its player.
type forwardedError struct{ answer wire.Close }

func (forwardedError) Error() string { return "the player has moved to another room" }

// joinAny tries the listed rooms of a kind until a room has a seat. Every new room that starts open lets at least
// one client in, so a crowd gets through.
func (s *Set) joinAny(ctx context.Context, request netsync.Request) (*netsync.Link, error) {
	kind, _ := transport.AnyOfKind(request.Room)
	tried := map[*roomRunner]bool{}
	for ctx.Err() == nil {
		if err := s.placeAny(request, kind, tried); err != nil {
			return nil, err
		}
		r, isNew, err := s.reserveSeat(kind, tried)
		if err != nil {
			return nil, err
		}
		tried[r] = true
		asked := request
		asked.StartedRoom = isNew
		link, err := r.join(ctx, asked)
		isSettled := err == nil && !hasNoSeat(link.Wait())
		r.status.reserve(-1)
		if isSettled || isAboutAccount(err) || errors.Is(err, errLedger) || isNew && (err != nil || r.startedClosed) {
			return link, err
		}
	}
	return nil, ctx.Err()
}

func hasNoSeat(refusal error) bool {
	return errors.Is(refusal, systems.ErrRoomFull) || errors.Is(refusal, systems.ErrRoomNotOpen) ||
		errors.Is(refusal, netsync.ErrClosed) || errors.Is(refusal, netsync.ErrPaused)
}

// reserveSeat picks the fullest listed room of a kind with a seat, so that players meet, or else starts a new room.
func (s *Set) reserveSeat(kind string, tried map[*roomRunner]bool) (best *roomRunner, isNew bool, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	fewest := 0
	for _, r := range s.runners {
		free := r.status.freeSeats(kind)
		if free > 0 && !tried[r] && (best == nil || free < fewest || free == fewest && r.name == mainRoom) {
			best, fewest = r, free
		}
	}
	if isNew = best == nil; isNew {
		if best, err = s.runnerForLocked(strings.ToLower(rand.Text()[:10]), beginning{kind: kind, listed: true}); err != nil {
			return nil, false, err
		}
	}
	best.status.reserve(1)
	return best, isNew, nil
}

// join hands a request to the room, once that has started, and waits for the answer.
func (r *roomRunner) join(ctx context.Context, request netsync.Request) (link *netsync.Link, err error) {
	r.joining.Add(1)
	if err = r.awaitStart(ctx); err == nil {
		link, err = r.enterWithTicket(ctx, request)
	}
	r.joining.Add(-1)
	if isAboutAccount(err) {
		r.stopIfUnwanted(ctx)
	}
	if err != nil {
		return nil, err
	}
	// A room that merely has no free seat keeps running, since its game may be about to open it.
	if refusal := link.Wait(); refusal != nil && !hasNoSeat(refusal) {
		r.stopIfUnwanted(ctx)
	}
	return link, nil
}

// refusalFor turns an error into what a client may hear. Unknown errors are withheld, since they may name the server's files.
func (s *Set) refusalFor(cause error) wire.Close {
	_, isLimit := errors.AsType[limitError](cause)
	_, isBanned := errors.AsType[bannedError](cause)
	moved, isMoved := errors.AsType[movedError](cause)
	forwarded, isForwarded := errors.AsType[forwardedError](cause)
	switch {
	case isForwarded:
		return forwarded.answer
	case isMoved:
		return wire.Close{Code: wire.CloseMoved, Reason: moved.address}
	case s.ctx.Err() != nil || errors.Is(cause, context.Canceled):
		return s.ShutdownNotice()
	case isBanned, errors.Is(cause, errNoSave):
		return wire.Close{Code: wire.CloseRefused, Reason: cause.Error()}
	case errors.Is(cause, errReplaced):
		return wire.Close{Code: wire.CloseReplaced, Reason: cause.Error()}
	case errors.Is(cause, database.ErrDown):
		return wire.Close{Code: wire.CloseBusy, Reason: database.ErrDown.Error()}
	case isLimit, errors.Is(cause, errHeld):
		return wire.Close{Code: wire.CloseBusy, Reason: cause.Error()}
	case s.cluster != nil && s.cluster.Health() != nil: // The client should ask another node.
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

// ShutdownNotice is what a client hears when the server stops. If saves outlast the server, the client keeps dialing.
func (s *Set) ShutdownNotice() wire.Close {
	if s.savesOutlastServer() {
		return wire.Close{Code: wire.CloseSuspended, Reason: ErrShuttingDown.Error()}
	}
	return wire.Close{Code: wire.CloseShutdown, Reason: ErrShuttingDown.Error()}
}
