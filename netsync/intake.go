package netsync

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/systems"
)

const (
	// maxRefusals bounds what a session keeps for a client that sends refused
	// commands faster than it acknowledges the refusals.
	maxRefusals = 4096
	// maxReasonBytes cuts a game's reason that has run wild.
	maxReasonBytes = 1024
)

// takeInput brings what a client has sent into the room.
func (r *Replicator) takeInput(s *session) {
	if s.leaving {
		r.room.Leave(s.player)
		return
	}
	if s.link == nil {
		return
	}
	in := s.link.takeInput(s.spare)
	r.acknowledge(s, in.acked)
	s.mail.forget(in.heard)
	for _, c := range in.commands {
		if err := r.takeCommand(s, c); err != nil {
			in.malformed = err
			break
		}
	}
	clear(in.commands)
	s.spare = in.commands
	if in.resync {
		r.resync(s)
	}
	switch {
	case in.malformed != nil:
		r.disconnect(s, &wire.Close{Code: wire.CloseMalformed, Reason: in.malformed.Error()})
	case in.goodbye:
		if s.leaving = true; len(in.commands) == 0 {
			r.room.Leave(s.player)
		}
	case in.lost:
		r.disconnect(s, nil)
	case r.isStuck(s):
		reason := fmt.Sprintf("you have not kept up with the game for %v", r.config.StuckAfter)
		r.disconnect(s, &wire.Close{Code: wire.CloseStuck, Reason: reason})
	}
}

// takeCommand submits or refuses a command. An error is the client's fault.
func (r *Replicator) takeCommand(s *session, c command) error {
	switch {
	case c.Sequence <= s.received: // it was taken before the connection broke
		return nil
	case c.Sequence != s.received+1:
		return fmt.Errorf("%w: command %d follows command %d", wire.ErrMalformed, c.Sequence, s.received)
	case len(s.refusals) >= maxRefusals:
		return fmt.Errorf("%d refusals of your commands are unacknowledged", len(s.refusals))
	}
	if s.received++; c.message != nil {
		r.takeMessage(s, c)
		return nil
	}
	r.config.Stats.Commands.Add(1)
	if err := s.allowances.commands.Take(r.clock.now, c.size); err != nil {
		r.refuseCommand(s, c.Sequence, err.Error())
	} else {
		r.room.Submit(s.player, systems.Request{Name: c.Name, Params: c.Params, Sequence: c.Sequence})
	}
	return nil
}

// collectResults keeps the tick's refusals. Every other command that was taken has succeeded.
func (r *Replicator) collectResults() {
	for _, result := range r.room.Results() {
		if s := r.byPlayer[result.Player]; s != nil && result.Err != nil && !result.Reflex && result.Sequence <= s.received {
			r.refuseCommand(s, result.Sequence, result.Err.Error())
		}
	}
}

func (r *Replicator) refuseCommand(s *session, sequence uint64, reason string) {
	if len(reason) > maxReasonBytes {
		reason = strings.ToValidUTF8(reason[:maxReasonBytes], "")
	}
	s.refusals = append(s.refusals, refusal{Refusal: wire.Refusal{Sequence: sequence, Reason: reason}})
	r.config.Stats.RefusedCommands.Add(1)
}

func (r *Replicator) acknowledge(s *session, tick uint64) {
	if s.acknowledge(tick, r.room.Now().Number) {
		s.refusals = slices.DeleteFunc(s.refusals, func(f refusal) bool { return f.sentAt != 0 && f.sentAt <= s.acked })
	}
}

func (r *Replicator) resync(s *session) {
	if s.wantsResync {
		return
	}
	s.wantsResync = true
	r.config.Stats.Resyncs.Add(1)
	r.config.Logger.Error("a client reports that its replica has gone wrong, and gets a keyframe", "player", s.player, "name", s.name)
}
