package stepclient

import (
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/replica"
)

// Peer is one connection to a replicator, and the replica that it feeds.
type Peer struct {
	*replica.Replica
	*replica.Updater
	Link    *netsync.Link
	Welcome wire.Welcome
	Closed  *wire.Close // the server's closing frame, once it has come

	Current       bool // The replica shows the last frame's tick.
	Bytes         int  // the total size of all keyframes and batches
	Keyframes     int
	Answered      uint64 // the last command that has run
	Refusals      []wire.Refusal
	Notifications []payload.Notification
	Dropped       uint64
	Messages      []wire.Message

	sequence uint64
	ack      []byte
}

// Join asks to join a room. The room answers in its next tick.
func Join(r *netsync.Replicator, request netsync.Request) *Peer {
	p := &Peer{Link: r.Lobby.Open(request)}
	p.Replica, p.Updater = replica.New(0)
	return p
}

// Player returns the peer's player, once it has been welcomed.
func (p *Peer) Player() ecs.Entity { return p.Welcome.Player }

// Send sends a command, and returns its sequence number.
func (p *Peer) Send(name string, params map[string]any) (uint64, error) {
	p.sequence++
	return p.sequence, p.Link.Deliver(wire.Command{Sequence: p.sequence, Name: name, Params: params}.Append(nil))
}

// Tell sends a module's message.
func (p *Peer) Tell(topic string, data any) error {
	p.sequence++
	return p.Link.Deliver(wire.Message{Sequence: p.sequence, Topic: topic, Data: data}.Append(nil))
}

// SetInput sends the input of the player's agent.
func (p *Peer) SetInput(input components.AgentInput) error {
	p.sequence++
	return p.Link.Deliver(wire.Input{Sequence: p.sequence, AgentInput: input}.Append(nil))
}

// Sync handles every frame that is waiting.
func (p *Peer) Sync() error {
	_, err := p.Link.Drain(p.Take)
	return err
}

// Take handles one frame, and acknowledges it.
func (p *Peer) Take(frame []byte) (err error) {
	switch wire.TypeOf(frame) {
	case wire.TypeWelcome:
		p.Welcome, err = wire.ParseWelcome(frame)
		return err
	case wire.TypeMessage:
		m, err := wire.ParseMessage(frame)
		if err != nil {
			return err
		}
		p.Messages = append(p.Messages, m)
		return p.Link.Deliver(wire.Heard{Sequence: m.Sequence}.Append(nil))
	case wire.TypeKeepAlive:
		return nil
	case wire.TypeRules:
		return nil // A peer does not predict.
	case wire.TypeClose:
		closing, err := wire.ParseClose(frame)
		p.Closed = &closing
		return err
	}
	report, err := p.Apply(frame)
	if err != nil {
		return err
	}
	if report.Keyframe {
		p.Keyframes++
	}
	p.Current, p.Bytes, p.Dropped = report.Current, p.Bytes+len(frame), p.Dropped+report.Dropped
	p.Answered = max(p.Answered, report.Commands)
	p.Refusals = append(p.Refusals, report.Refusals...)
	p.Notifications = append(p.Notifications, report.Notifications...)
	return p.Acknowledge(report.Tick)
}

// Acknowledge tells the server that the frames up to a tick have been dealt with.
func (p *Peer) Acknowledge(tick uint64) error {
	p.ack = wire.Ack{Tick: tick}.Append(p.ack[:0])
	return p.Link.Deliver(p.ack)
}

// Frames removes the frames that are waiting and returns copies, without applying them.
func (p *Peer) Frames() (frames [][]byte) {
	_, _ = p.Link.Drain(func(frame []byte) error { // Drain fails only if this function does.
		frames = append(frames, slices.Clone(frame))
		return nil
	})
	return frames
}
