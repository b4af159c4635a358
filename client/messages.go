package client

import (
	"fmt"

	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/wire"
)

// ackEveryBytes is how many bytes of unacknowledged messages make the client send an acknowledgement at once. Below
// that amount, the client acknowledges the messages when it next acknowledges a tick.
const ackEveryBytes = 32 << 10

// maxMessageBytes bounds the modules' messages that the server has not answered yet.
const maxMessageBytes = 16 << 20

// mail is the client's end of the messages between a player's modules and the server.
type mail struct {
	lastMessage uint64 // the sequence number of the last message received
	unacked     int    // the bytes of messages received since the last acknowledgement

	// onMessage is set before the first dial, since a message may come before the first tick.
	onMessage func(topic string, data any)
}

// sendMessage is like Send, for a module's message. Messages and commands arrive in the order in
// which they were sent.
func (c *Client) sendMessage(topic string, data any, done func(error)) error {
	if c.err != nil {
		return c.err
	}
	data, err := payload.Copy(data)
	if err != nil {
		return err
	}
	frame := wire.Message{Sequence: c.last + 1, Topic: topic, Data: data}.Append(nil)
	switch {
	case len(frame) > wire.MaxMessageBytes:
		return fmt.Errorf("a message has %d bytes; the limit is %d", len(frame), wire.MaxMessageBytes)
	case c.messages >= maxPending || c.messageBytes+len(frame) > maxMessageBytes:
		return fmt.Errorf("%d messages are already waiting for the server", c.messages)
	}
	c.messages, c.messageBytes = c.messages+1, c.messageBytes+len(frame)
	c.enqueue(frame, done)
	return nil
}

// takeMessage delivers a message from the server. It skips a duplicate that the server has resent
// after a reconnect.
func (c *Client) takeMessage(frame []byte) {
	c.stats.Bytes += uint64(len(frame))
	m, err := wire.ParseMessage(frame)
	if err == nil && m.Sequence > c.lastMessage+1 {
		err = fmt.Errorf("%w: message %d follows message %d", wire.ErrMalformed, m.Sequence, c.lastMessage)
	}
	if err != nil {
		c.end(err)
		return
	}
	isNew := m.Sequence > c.lastMessage
	c.lastMessage = max(c.lastMessage, m.Sequence)
	if c.unacked += len(frame); c.unacked >= ackEveryBytes {
		c.acknowledgeMessages()
	}
	if isNew && c.onMessage != nil {
		c.onMessage(m.Topic, m.Data)
	}
}

func (c *Client) acknowledgeMessages() {
	if c.unacked > 0 {
		c.unacked = 0
		c.writer.acknowledgeMessages(c.lastMessage)
	}
}
