package stepclient

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/replica"
)

// Peer is one connection to a replicator, and the replica that it feeds.
type Peer struct {
	*replica.Replica
	Link    *netsync.Link
	Welcome wire.Welcome
	Closed  *wire.Close // the server's last word, once it has come

	Current       bool // the replica shows the last frame's tick
	Bytes         int  // of all keyframes and batches
	Keyframes     int
	Answered      uint64 // the last command that has run
	Refusals      []wire.Refusal
	Notifications []wire.Notification
	Dropped       uint64
	Messages      []wire.Message

	sequence uint64
	ack      []byte
}

// Join asks to play. The room answers in its next tick.
func Join(r *netsync.Replicator, request netsync.Request) *Peer {
	return &Peer{Replica: replica.New(0), Link: r.Lobby.Open(request)}
}

// Player returns the peer's player, once it has been welcomed.
func (p *Peer) Player() ecs.Entity { return p.Welcome.Player }

// Send sends a command with plain parameters, and returns its number.
func (p *Peer) Send(name string, params map[string]any) (uint64, error) {
	p.sequence++
	return p.sequence, p.Link.Deliver(wire.Command{Sequence: p.sequence, Name: name, Params: params}.Append(nil))
}

// Tell sends a module's message with plain data.
func (p *Peer) Tell(topic string, data any) error {
	p.sequence++
	return p.Link.Deliver(wire.Message{Sequence: p.sequence, Topic: topic, Data: data}.Append(nil))
}

// Sync takes every frame that is waiting.
func (p *Peer) Sync() error {
	_, err := p.Link.Drain(p.Take)
	return err
}

// Take deals with one frame, and acknowledges it.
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
	case wire.TypeClose:
		farewell, err := wire.ParseClose(frame)
		p.Closed = &farewell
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

// Frames returns copies of the frames that are waiting, without taking them in.
func (p *Peer) Frames() (frames [][]byte) {
	_, _ = p.Link.Drain(func(frame []byte) error { // only this function could fail
		frames = append(frames, slices.Clone(frame))
		return nil
	})
	return frames
}
