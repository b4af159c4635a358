package netsync

import (
	"errors"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/wire"
)

const (
	// maxOutboxBytes bounds the messages that one client has not acknowledged.
	maxOutboxBytes = 2 << 20
	// messageOverhead is added to each message's size, so that small messages are bounded in number too.
	messageOverhead = 64
)

// ErrMailFull means that a client has not taken the messages that it was sent before.
var ErrMailFull = errors.New("too many messages are waiting for the client")

// Mail carries the messages of players' modules between the server and the clients. Each
// message arrives once and in order, even across a reconnect.
type Mail struct {
	sessions *Sessions
	isOpen   bool
	received []wire.Delivery
}

// Received returns, in order, the new clients and the messages of this tick. An observer that
// was attached after the replicator calls it in its own Intake.
func (m *Mail) Received() []wire.Delivery { return m.received }

// Send queues a message for a player's client. The data is copied, as by payload.Copy.
func (m *Mail) Send(player ecs.Entity, topic string, data any) error {
	s := m.sessions.byPlayer[player]
	if s == nil {
		return errors.New("the player has no client")
	}
	data, err := payload.Copy(data)
	if err != nil {
		return err
	}
	o := &s.outbox
	frame := wire.Message{Sequence: o.acked + uint64(len(o.frames)) + 1, Topic: topic, Data: data}.Append(nil)
	if len(frame) > wire.MaxMessageBytes {
		return fmt.Errorf("a message has %d bytes; the limit is %d", len(frame), wire.MaxMessageBytes)
	}
	// A client could acknowledge what it has not read, so the link's queue counts too.
	if o.bytes+len(frame) > maxOutboxBytes || s.link != nil && s.queuedBytes() > m.sessions.config.MaxQueuedBytes+maxOutboxBytes {
		return ErrMailFull
	}
	o.add(frame)
	if s.link != nil {
		s.link.queue(frame)
	}
	return nil
}

// SetOverride says which parts of a player's input its server.lua sets, so that the client can predict with them.
func (m *Mail) SetOverride(player ecs.Entity, override wire.Override) {
	if s := m.sessions.byPlayer[player]; s != nil {
		s.timing.override = override
	}
}

// connect resends the unacknowledged messages on a session's new link, and reports a new client.
func (m *Mail) connect(s *session, isNewClient bool) {
	for _, frame := range s.outbox.frames {
		s.link.queue(frame)
	}
	if isNewClient {
		m.received = append(m.received, wire.Delivery{Player: s.player})
	}
}

// receive accepts a client's message, or returns why it is refused.
func (m *Mail) receive(s *session, c command, now time.Time) error {
	switch {
	case !m.isOpen:
		return errors.New("this server runs no modules")
	case !s.messageLimit.Allow(now, c.size):
		return fmt.Errorf("too many messages: the limit is %d and %d bytes a second", wire.MessagesPerSecond, wire.MessageBytesPerSecond)
	}
	m.received = append(m.received, wire.Delivery{Player: s.player, Message: c.message})
	return nil
}

// sentMessages holds the messages that a session's client has not acknowledged. Unlike
// notifications, messages are kept while the client is behind or disconnected.
type sentMessages struct {
	frames [][]byte
	bytes  int
	acked  uint64 // the sequence number of the message before frames[0]
}

func (o *sentMessages) add(frame []byte) {
	o.frames, o.bytes = append(o.frames, frame), o.bytes+len(frame)+messageOverhead
}

// acknowledge drops the messages up to a sequence number.
func (o *sentMessages) acknowledge(sequence uint64) {
	for ; o.acked < sequence && len(o.frames) > 0; o.acked++ {
		o.bytes -= len(o.frames[0]) + messageOverhead
		o.frames[0], o.frames = nil, o.frames[1:]
	}
}
