package frontend

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
)

// agentInput tracks which of the input that modules set through Lua's AgentInput has been sent to the server.
type agentInput struct {
	sent    modmsg.Input // without Pressed, which lasts for only one tick on the server
	pressed uint32       // the presses that have yet to be sent
}

// merge combines the input of all running modules, leaving out the instance except unless that is nil. A button
// is down if any module holds it down. For directions, the later module wins.
func (r *Runner) merge(except *instance) (merged components.AgentInput) {
	for in := range r.running() {
		if in != except {
			over := in.script.Controls.Over(merged)
			over.Buttons |= merged.Buttons
			over.Pressed |= merged.Pressed
			merged = over
		}
	}
	return merged
}

// sendAgentInput sends the modules' input if it has changed. Presses are kept until they have been
// sent.
func (d *Driver) sendAgentInput() {
	a, merged := &d.agentInput, d.merge(nil)
	for in := range d.running() {
		in.script.Controls.ClearPressed()
	}
	a.pressed |= uint32(merged.Pressed)
	held := modmsg.Input{
		MoveX: float64(merged.MoveX), MoveY: float64(merged.MoveY), Pitch: float64(merged.Pitch), Yaw: float64(merged.Yaw),
		Buttons: uint32(merged.Buttons),
	}
	message := held
	message.Pressed = a.pressed
	if message != a.sent && d.send(message) == nil {
		a.sent, a.pressed = held, 0
	}
}
