package wire

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// Limits on one player's messages, which are the same in every game.
const (
	MaxMessageBytes       = 320 << 10 // enough for a module's server.lua and its settings
	MessagesPerSecond     = 1000
	MessageBytesPerSecond = 1 << 20
	MessageBurstSeconds   = 2
)

// Message carries data for a player's modules, in either direction. A client's messages and commands
// share one series of sequence numbers. A server numbers its own messages from 1.
type Message struct {
	Sequence uint64
	Topic    string
	Data     any // see package payload for the types
}

// Append appends the frame.
func (m Message) Append(dst []byte) []byte {
	return payload.Append(pack.AppendText(pack.AppendUint(append(dst, byte(TypeMessage)), m.Sequence), m.Topic), m.Data)
}

// ParseMessage reads a Message.
func ParseMessage(frame []byte) (Message, error) {
	p := newParser(frame, TypeMessage)
	if len(frame) > MaxMessageBytes {
		p.Fail("a message has %d bytes; the limit is %d", len(frame), MaxMessageBytes)
	}
	m := Message{p.Uint(), p.Text(), payload.Read(&p.Reader)}
	return m, p.Finish()
}

// Heard says that the client has received the server's messages up to a sequence number.
type Heard struct{ Sequence uint64 }

// Append appends the frame.
func (h Heard) Append(dst []byte) []byte {
	return pack.AppendUint(append(dst, byte(TypeHeard)), h.Sequence)
}

// ParseHeard reads a Heard.
func ParseHeard(frame []byte) (Heard, error) {
	p := newParser(frame, TypeHeard)
	h := Heard{p.Uint()}
	return h, p.Finish()
}

// Delivery is an item that the server's code for modules reads from netsync.Mail: a message from a player's client,
// the player's input for this tick, or else the notice that the player has a new client. A client that returns to a
// restored room counts as new, and a client that merely reconnects does not.
type Delivery struct {
	Player  ecs.Entity
	Message *Message // its data is untrusted
	Input   *components.AgentInput
}
