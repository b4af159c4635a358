package client

import (
	"fmt"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
)

// inputs tracks which of the player's input has been sent.
type inputs struct {
	input     components.AgentInput // what is held now; its Pressed has the presses that have yet to be sent
	sentInput components.AgentInput // without Pressed
}

// SetInput sets the AgentInput of the player's agent, from the next tick on until it is set again. A button that
// goes down counts as pressed for one tick, even if it is up again by then, and so does each bit of Pressed. The
// move is cut to length 1. Modules set the same input, and the later change wins.
func (c *Client) SetInput(input components.AgentInput) error {
	if c.err != nil {
		return c.err
	}
	input, err := wire.CheckInput(input)
	if err != nil {
		return fmt.Errorf("input: %w", err)
	}
	input.Pressed |= c.input.Pressed | input.Buttons&^c.input.Buttons
	c.input = input
	c.sendInput()
	return nil
}

// Input returns the input that was last set, without Pressed.
func (c *Client) Input() components.AgentInput {
	held := c.input
	held.Pressed = 0
	return held
}

// sendInput sends the input if it has changed. While too much is unanswered, changes merge into one, which is sent
// after a later batch. So do changes without a press while there is no connection.
func (c *Client) sendInput() {
	in := c.input
	if in == c.sentInput || c.writer == nil && in.Pressed == 0 || c.messages >= maxPending/2 {
		return
	}
	frame := wire.Input{Sequence: c.last + 1, AgentInput: in}.Append(nil)
	if c.welcome.Features&wire.FeatureClock == 0 { // Such a server takes input only as a module's message.
		topic, data := modmsg.Encode(modmsg.Input{
			MoveX: float64(in.MoveX), MoveY: float64(in.MoveY), Pitch: float64(in.Pitch), Yaw: float64(in.Yaw),
			Buttons: uint32(in.Buttons), Pressed: uint32(in.Pressed),
		})
		frame = wire.Message{Sequence: c.last + 1, Topic: topic, Data: data}.Append(nil)
	}
	c.input.Pressed = 0
	c.sentInput = c.input
	c.messages, c.messageBytes = c.messages+1, c.messageBytes+len(frame)
	c.enqueue(frame, nil)
}
