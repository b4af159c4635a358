package frontend

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
)

// agentInput is what the server has been told of the modules' AgentInput.
type agentInput struct {
	sent    modmsg.Input // without Pressed, which lasts for one tick there
	pressed uint32       // still to be sent
}

// merge joins the input of all running modules but one. A button is down if any
// has it down. Of directions, the later module's counts.
func (r *Runner) merge(except *instance) (merged components.AgentInput) {
	for in := range r.running() {
		if in != except {
			over := in.half.Controls.Over(merged)
			over.Buttons |= merged.Buttons
			over.Pressed |= merged.Pressed
			merged = over
		}
	}
	return merged
}

// sendAgentInput sends a change. Presses wait here until the game has taken them.
func (r *Runner) sendAgentInput() {
	a, merged := &r.agentInput, r.merge(nil)
	for in := range r.running() {
		in.half.Controls.ClearPressed()
	}
	a.pressed |= uint32(merged.Pressed)
	held := modmsg.Input{
		MoveX: float64(merged.MoveX), MoveY: float64(merged.MoveY), Pitch: float64(merged.Pitch), Yaw: float64(merged.Yaw),
		Buttons: uint32(merged.Buttons),
	}
	message := held
	message.Pressed = a.pressed
	if message != a.sent && r.send(message) == nil {
		a.sent, a.pressed = held, 0
	}
}
