package netsync

import (
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
	"github.com/tickwire/tickwire/netsync/internal/encoder"
)

// maxReasonBytes is the length at which a game's reason for refusing a command is cut off.
const maxReasonBytes = 1024

// Only the hash of a resume token is kept, so that neither a look-up's timing nor a
// saved room gives a token away.
type tokenHash [sha256.Size]byte

func hashToken(token string) tokenHash { return sha256.Sum256([]byte(token)) }

// A session is what the server remembers about one player's client. It outlives
// connections, which is what lets a command run exactly once.
type session struct {
	player ecs.Entity
	name   string
	token  tokenHash

	received     uint64 // the sequence number of the last command or message taken
	refusals     []refusal
	controls     wire.InputState
	commandLimit ratelimit.Commands
	messageLimit ratelimit.Bucket
	outbox       sentMessages
	kept         keptNotifications
	dropped      uint64    // counts the missed notifications that the client has not been told of
	notified     uint64    // counts the notifications that frames have carried or reported as dropped
	spare        []command // a buffer that the link reuses for the next tick's commands
	leaving      bool      // The client has said goodbye. The player leaves after its last commands have run.
	restored     bool      // The session comes from a save, and its client has not reconnected yet.

	predictions

	link *Link // nil while the client is disconnected
	flow
	held   holdQueue
	timing timing
	viewer *encoder.Viewer // nil if the next frame is a keyframe
}

// A refusal is kept until the client has acknowledged a frame that carries it.
type refusal struct {
	wire.Refusal
	sentAt uint64 // the tick of that frame, or 0 while unsent
}

func newSession(player ecs.Entity, name string, limits wire.Limits) *session {
	return &session{
		player: player, name: name, commandLimit: ratelimit.New(limits),
		messageLimit: ratelimit.NewBucket(wire.MessagesPerSecond, wire.MessageBytesPerSecond, wire.MessageBurstSeconds),
	}
}

// restartNumbering forgets all commands and messages, so that both are numbered from 1 again.
func (s *session) restartNumbering() {
	s.received, s.refusals, s.outbox, s.controls = 0, nil, sentMessages{}, wire.InputState{}
}

// refuse records why a command or message was not run, for the client's next batch.
func (s *session) refuse(sequence uint64, reason string, stats *Stats) {
	if len(reason) > maxReasonBytes {
		reason = strings.ToValidUTF8(reason[:maxReasonBytes], "")
	}
	s.refusals = append(s.refusals, refusal{Refusal: wire.Refusal{Sequence: sequence, Reason: reason}})
	stats.RefusedCommands.Add(1)
}

// acknowledge notes that the client has applied the frames up to a tick.
func (s *session) acknowledge(tick uint64, env *environment) {
	s.forgetEffects(tick)
	wasSlow := s.ration.isSlow()
	if s.advance(tick, env) {
		s.refusals = slices.DeleteFunc(s.refusals, func(f refusal) bool { return f.sentAt != 0 && f.sentAt <= s.acked })
	}
	if s.ration.isSlow() && !wasSlow {
		s.viewer = nil
		s.link.skipsToKeyframe.Store(true)
	}
	s.endOpening(env)
}
