package netsync

import (
	"fmt"
	"math"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/systems"
)

// maxRefusals bounds what a session keeps for a client that sends refused
// commands faster than it acknowledges the refusals.
const maxRefusals = 4096

// intake brings what connected clients have sent into the room.
type intake struct {
	*environment
	sessions *Sessions
	mail     *Mail

	// now is the time by which rates are limited. It runs as fast as the room or the wall
	// clock, whichever is faster, so that a player gets the full rate both in an overloaded
	// room and in a room that a test ticks quickly.
	now  time.Time
	wall time.Time // the wall clock at the last tick
}

func (t *intake) run() {
	wall := time.Now()
	if t.wall.IsZero() {
		t.now, t.wall = wall, wall
	}
	t.now, t.wall = t.now.Add(max(t.duration(1), wall.Sub(t.wall))), wall
	for _, s := range t.sessions.list {
		if s.leaving {
			t.room.Leave(s.player)
		} else if s.link != nil {
			t.takeInput(s)
		}
	}
}

func (t *intake) takeInput(s *session) {
	in := s.link.takeInput(s.spare)
	latency := s.timing.latency
	if in.ackedTick > s.acked && in.ackedTick <= s.sent {
		s.timing.noteRoundTrip(in.ackedAt.Sub(t.times.of(in.ackedTick)))
		if observe := t.config.Stats.OnRoundTrip; observe != nil {
			observe(s.timing.latency.RoundTrip)
		}
	}
	s.timing.asked = s.timing.asked || in.askedTiming
	s.acknowledge(in.ackedTick, t.environment)
	s.outbox.acknowledge(in.ackedMessage)
	t.takeCorrections(s, in.corrections)
	for _, c := range in.commands {
		t.hold(s, c)
	}
	waiting := len(s.held.items)
	isCutOff := !in.goodbye && (in.lost || in.malformed != nil || s.isStuck(t.environment))
	if err := t.runDue(s, in.goodbye || in.lost || in.malformed != nil, isCutOff); err != nil {
		in.malformed = err
	}
	if s.timing.latency != latency {
		t.room.SetLatency(s.player, s.timing.latency)
	}
	clear(in.commands)
	s.spare = in.commands
	if in.isReplicaWrong && !s.wantsResync {
		t.config.Stats.Resyncs.Add(1)
		t.config.Logger.Error("a client reports that its replica has gone wrong, and gets a keyframe", "player", s.player, "name", s.name)
	}
	s.wantsResync = s.wantsResync || in.resync
	switch {
	case in.malformed != nil:
		t.sessions.disconnect(s, &wire.Close{Code: wire.CloseMalformed, Reason: in.malformed.Error()})
	case in.goodbye:
		s.leaving = true
		if waiting == 0 {
			t.room.Leave(s.player)
		}
	case in.lost:
		t.sessions.disconnect(s, nil)
	case s.isStuck(t.environment):
		reason := fmt.Sprintf("you have not kept up with the game for %v", t.config.StuckAfter)
		t.sessions.disconnect(s, &wire.Close{Code: wire.CloseStuck, Reason: reason})
	}
}

// runDue brings into the room what a client has sent for this tick or an earlier one. When the connection ends,
// everything is due. With isCutOff, the player is about to be disconnected.
func (t *intake) runDue(s *session, isEnding, isCutOff bool) error {
	if len(s.held.items) == 0 && !s.controls.HasPresses() {
		return nil
	}
	due := t.tick()
	if isEnding {
		due = math.MaxUint64
	}
	var in tickInput
	err := s.held.release(due, func(c command) error { return t.takeCommand(s, c, &in) })
	t.steer(s, in, isCutOff)
	return err
}

// takeCommand takes a client's input, or submits its command or message, or records why that is refused. An error
// means that the client has broken the protocol.
func (t *intake) takeCommand(s *session, c command, in *tickInput) error {
	in.noteWait(c)
	switch {
	case c.kind == wire.TypeStamp:
		in.take(s, c)
		return nil
	case c.Sequence <= s.received: // The client has resent a command that arrived before its connection broke.
		return nil
	case c.Sequence != s.received+1:
		return fmt.Errorf("%w: command %d follows command %d", wire.ErrMalformed, c.Sequence, s.received)
	case len(s.refusals) >= maxRefusals:
		return fmt.Errorf("%d refusals of your commands are unacknowledged", len(s.refusals))
	}
	s.received++
	if c.kind == wire.TypeInput {
		in.take(s, c)
	} else if err := t.submit(s, c); err != nil {
		s.refuse(c.Sequence, err.Error(), t.config.Stats)
	}
	return nil
}

func (t *intake) submit(s *session, c command) error {
	if c.message != nil {
		return t.mail.receive(s, c, t.now)
	}
	t.config.Stats.Commands.Add(1)
	err := s.commandLimit.Take(t.now, c.size)
	if err == nil {
		t.room.Submit(s.player, systems.Request{Name: c.Name, Params: c.Params, Sequence: c.Sequence, Drawn: c.stamp.Drawn})
	}
	return err
}

// collectRefusals records the commands that the game has refused in this tick. Every other
// command that was submitted has succeeded.
func (t *intake) collectRefusals() {
	for _, result := range t.room.Results() {
		if s := t.sessions.byPlayer[result.Player]; s != nil && result.Err != nil && !result.Reflex && result.Sequence <= s.received {
			s.refuse(result.Sequence, result.Err.Error(), t.config.Stats)
		}
	}
}
