package netsync

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/internal/encoder"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

// Only the hash of a resume token is kept, so that neither a look-up's timing nor a
// saved room gives one away.
type tokenHash [sha256.Size]byte

func hashToken(token string) tokenHash { return sha256.Sum256([]byte(token)) }

// A session is one client's standing as a player. It outlives connections, which is
// what lets a command run exactly once.
type session struct {
	player ecs.Entity
	name   string
	token  tokenHash

	received   uint64 // the last command taken
	refusals   []refusal
	allowances allowances
	mail       mail
	dropped    uint64 // notifications that the client has missed, and has not been told of
	notified   uint64 // notifications that frames have held, or have counted as dropped
	spare      []command
	leaving    bool // it has said goodbye, and its last commands run first
	restored   bool // it comes from a save, and its client has not been back

	link *Link // nil while disconnected
	flow
	viewer *encoder.Viewer // nil if the next frame is a keyframe
}

// A refusal is kept until the client has acknowledged a frame with it.
type refusal struct {
	wire.Refusal
	sentAt uint64 // the tick of that frame, or 0
}

// admit answers a new link: with its old session, with a new one, or with a refusal.
func (r *Replicator) admit(link *Link) {
	request := link.request
	known := r.byToken[hashToken(request.resume)]
	rollback := r.history.rollbackFor(request, r.epoch, known)
	if known != nil && !known.leaving && r.room.World().Alive(known.player) {
		r.resume(known, link, rollback)
		return
	}
	if request.SignInError != nil {
		r.refuseJoin(link, request.SignInError)
		return
	}
	if request.Room == transport.AnyRoom && !r.room.Listed() { // it was listed when the server chose it
		r.refuseJoin(link, systems.ErrRoomNotOpen)
		return
	}
	player, err := r.room.Join(systems.Applicant{Name: request.Name, Identity: request.Identity, Options: request.Options})
	if err != nil {
		r.refuseJoin(link, err)
		return
	}
	if earlier := r.byPlayer[player]; earlier != nil {
		r.endSession(earlier, wire.Close{Code: wire.CloseReplaced, Reason: "you have signed in somewhere else"})
	}
	token := rand.Text()
	s := &session{player: player, name: request.Name, token: hashToken(token), allowances: newAllowances(r.config.Limits)}
	r.addSession(s)
	r.attach(s, link, token, false, rollback)
	r.log(s, "a player has joined")
	r.beginMail(s)
}

func (r *Replicator) addSession(s *session) {
	r.sessions = append(r.sessions, s)
	r.byPlayer[s.player], r.byToken[s.token] = s, s
}

func (r *Replicator) beginMail(s *session) {
	if s.restored = false; r.mailbox != nil {
		r.mailbox.inbox = append(r.mailbox.inbox, wire.Delivery{Player: s.player})
	}
}

// resume gives a client its session back. If the room has gone back to a save since the
// client was last here, what either knows of commands and messages no longer holds.
func (r *Replicator) resume(s *session, link *Link, rollback *wire.Rollback) {
	if err := r.room.Reconnect(s.player); err != nil {
		r.refuseJoin(link, err)
		return
	}
	request := link.request
	r.detach(s, &wire.Close{Code: wire.CloseReplaced, Reason: "you have connected again"})
	keepsNumbers := request.epoch == r.epoch && request.answered <= s.received
	if !keepsNumbers {
		s.received, s.refusals, s.mail = 0, nil, mail{}
	}
	s.refusals = slices.DeleteFunc(s.refusals, func(f refusal) bool { return f.Sequence <= request.answered })
	r.attach(s, link, request.resume, keepsNumbers, rollback)
	r.config.Stats.Reconnects.Add(1)
	r.log(s, "a player has reconnected")
	if s.restored || !keepsNumbers {
		r.beginMail(s)
	}
}

func (r *Replicator) refuseJoin(link *Link, cause error) {
	code := wire.CloseRefused
	if errors.Is(cause, link.request.SignInError) {
		code = wire.CloseSignIn
	} else if errors.Is(cause, systems.ErrRoomFull) {
		code = wire.CloseFull
	}
	link.refuse(wire.Close{Code: code, Reason: cause.Error()}, cause)
	r.config.Stats.RefusedJoins.Add(1)
	r.config.Logger.Debug("a player was refused", "name", link.request.Name, "reason", cause.Error())
}

func (r *Replicator) attach(s *session, link *Link, token string, resumed bool, rollback *wire.Rollback) {
	s.link, s.viewer, s.flow = link, nil, newFlow(r.room.Now().Number)
	for i := range s.refusals {
		s.refusals[i].sentAt = 0
	}
	link.queue(wire.Welcome{
		Room: r.room.Config().Name, Player: s.player, Resume: token, Resumed: resumed, Received: s.received,
		TickRate: r.room.Config().TickRate, Limits: r.config.Limits, Epoch: r.epoch, Run: r.run,
		Features: link.request.features, Rollback: rollback, Notified: s.notified,
	}.Append(nil))
	if r.nodes != nil {
		link.queue(r.nodes)
	}
	for _, frame := range s.mail.frames {
		link.queue(frame)
	}
	if r.config.Admitted != nil {
		r.config.Admitted()
	}
	link.request = Request{}
	close(link.answered)
	r.config.Stats.Clients.Add(1)
}

// detach ends a session's connection, if it has one, with a last word unless that is nil.
func (r *Replicator) detach(s *session, farewell *wire.Close) {
	if s.link == nil {
		return
	}
	if farewell != nil {
		s.link.end(*farewell)
	} else {
		s.link.finish()
	}
	s.link, s.viewer = nil, nil
	r.config.Stats.Clients.Add(-1)
}

// disconnect ends a connection, and leaves the player time to come back.
func (r *Replicator) disconnect(s *session, farewell *wire.Close) {
	r.detach(s, farewell)
	r.room.Disconnect(s.player)
	if farewell == nil {
		r.log(s, "a player has lost its connection")
		return
	}
	r.config.Stats.DroppedClients.Add(1)
	r.config.Logger.Warn("a client was dropped", "player", s.player, "name", s.name, "reason", farewell.Reason)
}

func (r *Replicator) endSession(s *session, farewell wire.Close) {
	r.detach(s, &farewell)
	r.sessions = slices.DeleteFunc(r.sessions, func(other *session) bool { return other == s })
	delete(r.byPlayer, s.player)
	delete(r.byToken, s.token)
}

// endDeparted ends the sessions of those who have left the room in this tick.
func (r *Replicator) endDeparted() {
	for _, departure := range r.room.Departures() {
		s := r.byPlayer[departure.Player]
		// A kept player may have left and signed in again within the tick.
		if s != nil && (s.leaving || !r.isPlaying(s.player)) {
			r.sendLastWords(s, departure.Heard)
			r.endSession(s, wire.Close{Code: wire.CloseLeft, Reason: departure.Reason})
			r.log(s, "a player has left", "reason", departure.Reason)
		}
	}
}

func (r *Replicator) isPlaying(player ecs.Entity) bool {
	p := r.room.Builtins().Player.Get(player)
	return p != nil && p.Connected
}

func (r *Replicator) log(s *session, message string, attributes ...any) {
	r.config.Logger.Info(message, append([]any{"player", s.player, "name", s.name}, attributes...)...)
}
