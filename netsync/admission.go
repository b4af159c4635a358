package netsync

import (
	"crypto/rand"
	"errors"
	"slices"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

// admission answers the requests that have waited in the lobby.
type admission struct {
	*environment
	sessions *Sessions
	mail     *Mail
	nodes    *NodeList
	arrivals *arrivals

	run     uint64 // a random id, by which a client can tell that the server has restarted the room
	history *history
}

// admit gives a client its old session, a new session, or a refusal.
func (a *admission) admit(link *Link) {
	request := link.request
	token := hashToken(request.resume)
	if moved := a.sessions.transfers.byToken[token]; moved != nil {
		link.refuse(a.sessions.transfers.answer(moved, request), errMoved)
		return
	}
	known := a.sessions.byToken[token]
	if !request.Resuming() { // The Welcome may have been lost after a ticket had let the client in.
		known = a.sessions.byPlayer[a.arrivals.playerOf(request.Ticket)]
	}
	welcome := wire.Welcome{Rollback: a.history.rollbackFor(request, known)}
	_, takesAnyRoom := transport.AnyOfKind(request.Room)
	var err error
	switch {
	case known != nil && !known.leaving && a.room.World().Alive(known.player) && !a.room.Outbox().NeedsClaim(known.player):
		err = a.resume(known, link, welcome)
	case request.SignInError != nil:
		err = request.SignInError
	case takesAnyRoom && !a.room.Listed() && (!request.StartedRoom || a.room.Seated() > 0):
		// The room was still listed when the server chose it. Only the client for whom it was
		// started may enter all the same, and only if no stranger got there first.
		err = systems.ErrRoomNotOpen
	default:
		if request.Admit != nil {
			if err := request.Admit(); err != nil {
				link.refuse(wire.Close{Code: wire.CloseBusy, Reason: err.Error()}, err)
				return
			}
		}
		err = a.join(link, welcome)
	}
	if err != nil {
		a.refuse(link, err)
	}
}

func (a *admission) join(link *Link, welcome wire.Welcome) error {
	request := link.request
	player, err := a.arrivals.join(systems.Applicant{
		Name: request.Name, Identity: request.Identity, Options: request.Options,
		Account: request.Account, Hold: request.Hold, Profile: request.Profile, Takeover: request.Takeover,
	}, request.Ticket)
	if err != nil {
		return err
	}
	if earlier := a.sessions.byPlayer[player]; earlier != nil {
		a.sessions.end(earlier, wire.Close{Code: wire.CloseReplaced, Reason: "you have signed in somewhere else"})
	}
	s := newSession(player, request.Name, a.config.Limits)
	welcome.Resume = rand.Text()
	s.token = hashToken(welcome.Resume)
	a.sessions.add(s)
	a.accept(s, link, welcome)
	a.log(s, "a player has joined")
	return nil
}

// resume gives a client its session back. If the room has gone back to a save since the
// client was last connected, the two sides' sequence numbers disagree, and start over.
func (a *admission) resume(s *session, link *Link, welcome wire.Welcome) error {
	if err := a.room.Reconnect(s.player); err != nil {
		return err
	}
	request := link.request
	a.sessions.detach(s, &wire.Close{Code: wire.CloseReplaced, Reason: "you have connected again"})
	welcome.Resume, welcome.Resumed = request.resume, request.epoch == a.history.epoch && request.answered <= s.received
	if !request.Resuming() {
		welcome.Resume, welcome.Resumed = rand.Text(), false
		a.sessions.changeToken(s, hashToken(welcome.Resume))
	}
	if !welcome.Resumed {
		s.restartNumbering()
	}
	s.refusals = slices.DeleteFunc(s.refusals, func(f refusal) bool { return f.Sequence <= request.answered })
	a.accept(s, link, welcome)
	a.config.Stats.Reconnects.Add(1)
	a.log(s, "a player has reconnected")
	return nil
}

// accept connects a session to a link, completes the welcome, and queues the first frames.
func (a *admission) accept(s *session, link *Link, w wire.Welcome) {
	a.sessions.attach(s, link)
	w.Room, w.TickRate, w.Limits = a.room.Config().Name, a.room.Config().TickRate, a.config.Limits
	w.Kind = a.room.Kind()
	if a.config.KindComponents != nil {
		w.KindComponents = a.config.KindComponents()
	}
	w.Epoch, w.Run, w.Features = a.history.epoch, a.run, link.request.features
	w.Player, w.Received, w.Notified = s.player, s.received, s.notified
	link.queue(w.Append(nil))
	a.nodes.sendTo(link)
	a.mail.connect(s, s.restored || !w.Resumed)
	if a.config.Admitted != nil {
		a.config.Admitted()
	}
	s.restored, link.request = false, Request{}
	close(link.answered)
}

func (a *admission) refuse(link *Link, cause error) {
	code := wire.CloseRefused
	if errors.Is(cause, link.request.SignInError) {
		code = wire.CloseSignIn
	} else if errors.Is(cause, systems.ErrRoomFull) {
		code = wire.CloseFull
	}
	link.refuse(wire.Close{Code: code, Reason: cause.Error()}, cause)
	a.config.Stats.RefusedJoins.Add(1)
	a.config.Logger.Debug("a player was refused", "name", link.request.Name, "reason", cause.Error())
}
