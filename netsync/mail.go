package netsync

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/wire"
)

// What a session keeps of the messages that its client has not acknowledged.
const (
	maxMailBytes    = 2 << 20
	messageOverhead = 64 // so that small messages are bounded in number too
)

// ErrMailFull means that a client has not taken the messages that it was sent before.
var ErrMailFull = errors.New("too many messages are waiting for the client")

// Mail carries messages between the server and its clients.
type Mail struct {
	r     *Replicator
	inbox []wire.Delivery
}

// Received returns, in order, what this tick's intake has brought.
func (m *Mail) Received() []wire.Delivery { return m.inbox }

// mail is a session's messages to its client. Unlike notifications, they outlast
// skips and reconnects.
type mail struct {
	frames [][]byte // those not yet acknowledged
	bytes  int
	heard  uint64 // the number of the one before frames[0]
}

// OpenMail returns the room's mail. Until the first call, clients' messages are refused.
func (r *Replicator) OpenMail() *Mail {
	if r.mailbox == nil {
		r.mailbox = &Mail{r: r}
	}
	return r.mailbox
}

// Send sends a message to a player's client. It arrives once and in order, even
// across a reconnect. The data is copied as plain data.
func (mail *Mail) Send(player ecs.Entity, topic string, data any) error {
	r := mail.r
	s := r.byPlayer[player]
	if s == nil {
		return errors.New("the player has no client")
	}
	data, err := payload.Copy(data)
	if err != nil {
		return err
	}
	m := &s.mail
	frame := wire.Message{Sequence: m.heard + uint64(len(m.frames)) + 1, Topic: topic, Data: data}.Append(nil)
	if len(frame) > wire.MaxMessageBytes {
		return fmt.Errorf("a message has %d bytes; the limit is %d", len(frame), wire.MaxMessageBytes)
	}
	// A client could acknowledge what it has not read, so the link's queue counts too.
	if m.bytes+len(frame) > maxMailBytes || s.link != nil && s.queuedBytes() > r.config.MaxQueuedBytes+maxMailBytes {
		return ErrMailFull
	}
	m.keep(frame)
	if s.link != nil {
		s.link.queue(frame)
	}
	return nil
}

func (m *mail) keep(frame []byte) {
	m.frames, m.bytes = append(m.frames, frame), m.bytes+len(frame)+messageOverhead
}

// forget drops the messages up to one that the client has.
func (m *mail) forget(heard uint64) {
	for ; m.heard < heard && len(m.frames) > 0; m.heard++ {
		m.bytes -= len(m.frames[0]) + messageOverhead
		m.frames[0], m.frames = nil, m.frames[1:]
	}
}

// takeMessage passes a client's message on, or refuses it.
func (r *Replicator) takeMessage(s *session, c command) {
	switch now := r.clock.now; {
	case r.mailbox == nil:
		r.refuseCommand(s, c.Sequence, "this server runs no modules")
	case !s.allowances.messages.AllowN(now, 1) || !s.allowances.messageBytes.AllowN(now, c.size):
		r.refuseCommand(s, c.Sequence, fmt.Sprintf("too many messages: the limit is %d and %d bytes a second", wire.MessagesPerSecond, wire.MessageBytesPerSecond))
	default:
		r.mailbox.inbox = append(r.mailbox.inbox, wire.Delivery{Player: s.player, Message: c.message})
	}
}
