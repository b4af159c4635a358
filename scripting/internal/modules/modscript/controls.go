package modscript

import (
	"math"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
)

// Controls records which input one half has set, and where it aims. The zero value
// has set nothing. A value holds until the half sets another, releases, or ends.
type Controls struct {
	input      components.AgentInput
	move, look bool  // whether they are set
	buttons    int32 // a bit for each that is set, down or up
	aim        components.Aim
}

// Over returns the input that results from laying these controls over other input.
func (c *Controls) Over(under components.AgentInput) components.AgentInput {
	if c.move {
		under.MoveX, under.MoveY = c.input.MoveX, c.input.MoveY
	}
	if c.look {
		under.Pitch, under.Yaw = c.input.Pitch, c.input.Yaw
	}
	under.Buttons = under.Buttons&^c.buttons | c.input.Buttons
	under.Pressed = under.Pressed&^c.buttons | c.input.Pressed
	return under
}

// ClearPressed forgets which buttons have gone down. The host calls it once it has
// passed them on; until then a press counts even if the button is up again.
func (c *Controls) ClearPressed() { c.input.Pressed = 0 }

// Aim returns the aim. Its target is None unless the player saw it in the latest step.
func (c *Controls) Aim() components.Aim { return c.aim }

// Release unsets all input, and leaves the aim.
func (c *Controls) Release() { *c = Controls{aim: c.aim} }

func (c *Controls) setMove(x, y float64) {
	scale := max(math.Hypot(x, y), 1)
	c.move, c.input.MoveX, c.input.MoveY = true, float32(x/scale), float32(y/scale)
}

func (c *Controls) setLook(pitch, yaw float64) {
	c.look, c.input.Pitch, c.input.Yaw = true, float32(pitch), float32(yaw)
}

func (c *Controls) setButton(bit int32, down bool) {
	c.buttons |= bit
	if down {
		c.input.Pressed |= bit &^ c.input.Buttons
		c.input.Buttons |= bit
	} else {
		c.input.Buttons &^= bit
	}
}

func (c *Controls) aimAt(at values.Vector3, target ecs.Entity) {
	c.aim = components.Aim{Active: true, X: float32(at.X), Y: float32(at.Y), Z: float32(at.Z), Target: target}
}

func (c *Controls) resetAim() { c.aim = components.Aim{} }

// keepTargetIf stops the game's systems from following, for a player, what it cannot see.
func (c *Controls) keepTargetIf(seen func(ecs.Entity) bool) {
	if c.aim.Target != ecs.None && !seen(c.aim.Target) {
		c.aim.Target = ecs.None
	}
}
