package client

import (
	"fmt"

	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/systems"
)

// maxPending is the most commands that may wait for their outcome. It is enough for a client that sends at the
// default rate of commands for as long as a game keeps its seat by default (Settings.ReconnectSeconds).
const maxPending = 4000

// outbox holds a session's commands until their outcomes are known.
type outbox struct {
	pending []*command // in order of sequence number, without gaps
	last    uint64     // the last sequence number given out
	written uint64     // the last command that may have reached the server on an earlier connection
	ran     uint64     // the last command whose outcome the server has reported

	messages, messageBytes int // the number and total size of the messages and inputs in pending
}

type command struct {
	outgoing
	done    func(error)
	refusal error
	newName *string // If the command succeeds, the player enters other rooms under this name.
}

// Send sends a command. Parameters are numbers, strings, bools, entities and slices
// of those. Commands run in order and exactly once, even across a reconnect. A crash
// of the server may undo them; see Config.OnRollback.
//
// done, unless nil, gets the outcome once the replica shows the command's effect: nil, a Refusal,
// ErrOutcomeUnknown, ErrNotSent or ErrMoved. If Send itself fails, done is not called.
func (c *Client) Send(name string, params map[string]any, done func(error)) error {
	if c.err != nil {
		return c.err
	}
	if c.game.ShowsOldRoom() { // The command was meant for the old room, whose ids mean other things in the next.
		return ErrMoved
	}
	if c.Pending() >= maxPending {
		return fmt.Errorf("command %q: %d commands are already waiting for their outcome", name, c.Pending())
	}
	copied, err := payload.Copy(params)
	if err != nil {
		return fmt.Errorf("command %q: %w", name, err)
	}
	frame := wire.Command{Sequence: c.last + 1, Name: name, Params: copied.(map[string]any)}.Append(nil)
	if limit := c.welcome.Limits.CommandBytes; len(frame) > limit {
		return fmt.Errorf("command %.64q has %d bytes; the limit is %d", name, len(frame), limit)
	}
	c.enqueue(frame, done)
	if newName, isText := params["name"].(string); isText && name == systems.RenameCommand {
		c.pending[len(c.pending)-1].newName = &newName
	}
	return nil
}

// enqueue sends a frame, which must have the next sequence number, and keeps it until its outcome is
// known.
func (c *Client) enqueue(frame []byte, done func(error)) {
	c.last++
	next := outgoing{sequence: c.last, frame: frame}
	if wire.TypeOf(frame) != wire.TypeMessage {
		next.stamp = c.stamp(c.game.Timeline.NextTick())
		c.game.Timeline.Sent(frame, next.stamp.Tick)
	}
	c.pending = append(c.pending, &command{outgoing: next, done: done})
	if c.writer != nil {
		c.writer.send(next)
	}
}

// Pending returns how many commands are waiting for their outcome.
func (c *Client) Pending() int { return len(c.pending) - c.messages }

// backlog returns the commands that the server had not yet received when it welcomed the client.
func (c *Client) backlog() (frames []outgoing) {
	for _, waiting := range c.pending {
		if waiting.sequence > c.welcome.Received {
			frames = append(frames, outgoing{sequence: waiting.sequence, frame: waiting.frame})
		}
	}
	return frames
}

func (c *Client) noteResults(report wire.Report) {
	for _, refusal := range report.Refusals {
		if len(c.pending) > 0 && refusal.Sequence-c.pending[0].sequence < uint64(len(c.pending)) {
			c.pending[refusal.Sequence-c.pending[0].sequence].refusal = Refusal(refusal.Reason)
		}
	}
	for _, waiting := range c.pending {
		if waiting.sequence > report.Commands {
			break
		}
		if waiting.sequence > c.ran && waiting.refusal == nil && wire.TypeOf(waiting.frame) == wire.TypeCommand {
			c.journal.add(journalEntry{waiting.outgoing, c.session, report.Tick})
			if waiting.newName != nil {
				c.connector.newName.Store(waiting.newName)
			}
		}
	}
	c.ran = max(c.ran, report.Commands)
	c.connector.answered.Store(c.ran)
}

func (c *Client) finishCommands() {
	for len(c.pending) > 0 && c.pending[0].sequence <= c.ran {
		first := c.pending[0]
		c.pending[0], c.pending = nil, c.pending[1:]
		if wire.TypeOf(first.frame) != wire.TypeCommand {
			c.messages, c.messageBytes = c.messages-1, c.messageBytes-len(first.frame)
		}
		first.finish(first.refusal)
	}
}

func (c *command) finish(outcome error) {
	if c.done != nil {
		c.done(outcome)
	}
}

// takeOutbox returns the outbox, and replaces it with an empty outbox whose commands count from 1.
func (c *Client) takeOutbox() outbox {
	old := c.outbox
	c.outbox = outbox{}
	c.connector.answered.Store(0)
	return old
}

// abandon gives every waiting command the best outcome that is known. Those that cannot have run get notRun.
func (o outbox) abandon(notRun error) {
	for _, waiting := range o.pending {
		switch {
		case waiting.sequence <= o.ran:
			waiting.finish(waiting.refusal)
		case waiting.sequence <= o.written:
			waiting.finish(ErrOutcomeUnknown)
		default:
			waiting.finish(notRun)
		}
	}
}
