package frontend

import "github.com/tickwire/tickwire/components"

// agentInput tracks which of the input that modules set through Lua's AgentInput has been passed to the client.
type agentInput struct {
	sent    components.AgentInput // without Pressed, which lasts for only one tick on the server
	pressed int32                 // the presses that have yet to be sent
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
	a.pressed |= merged.Pressed
	merged.Pressed = a.pressed
	if merged != a.sent && d.game.SetInput(merged) == nil {
		a.sent, a.sent.Pressed, a.pressed = merged, 0, 0
	}
}
