package modscript

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
)

// Controls records the input that one script has set, and where the script aims. In the zero
// value nothing is set. A setting lasts until the script changes it, releases it, or ends.
type Controls struct {
	input      components.AgentInput
	move, look bool  // whether the move direction and the look rotation are set
	buttons    int32 // a bit for each button that is set, whether down or up
	aim        components.Aim
}

// Over returns the input under, with each part that the script has set replaced by the script's value.
func (c *Controls) Over(under components.AgentInput) components.AgentInput {
	under = c.Override().Over(under)
	under.Pressed |= c.input.Pressed
	return under
}

// Override returns the parts of the input that the script has set.
func (c *Controls) Override() wire.Override {
	return wire.Override{Move: c.move, Look: c.look, Buttons: c.buttons, Input: c.input}
}

// ClearPressed forgets which buttons have gone down. Call it once the presses have
// been passed on; until then a press counts even if the button is up again.
func (c *Controls) ClearPressed() { c.input.Pressed = 0 }

// Aim returns where the script aims. The target is None unless the player saw that entity in the latest tick or frame.
func (c *Controls) Aim() components.Aim { return c.aim }

// keepTargetIf clears the aim's target unless seen reports true for it, so that the game's systems do not track
// a hidden entity for the player.
func (c *Controls) keepTargetIf(seen func(ecs.Entity) bool) {
	if c.aim.Target != ecs.None && !seen(c.aim.Target) {
		c.aim.Target = ecs.None
	}
}
