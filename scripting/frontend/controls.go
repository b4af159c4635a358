package frontend

import (
	"math"
	"slices"
	"strings"
)

const (
	// A stick rarely rests at its very middle, so it reads as 0 within the dead zone. So does a trigger.
	deadZone = 0.15
	// A stick's direction or a trigger goes down at pressPoint. It comes up at the lower releasePoint, so that a
	// trembling hand does not tap it.
	pressPoint, releasePoint = 0.5, 0.4
)

// analogPaths lists the controls that can be partly down, in the order of [Gamepad.amounts].
var analogPaths = [...]string{
	"<gamepad>/leftstick/up", "<gamepad>/leftstick/down", "<gamepad>/leftstick/left", "<gamepad>/leftstick/right",
	"<gamepad>/rightstick/up", "<gamepad>/rightstick/down", "<gamepad>/rightstick/left", "<gamepad>/rightstick/right",
	"<gamepad>/lefttrigger", "<gamepad>/righttrigger",
}

// controls follows the player's keys, buttons and sticks for all modules, so that a module that starts knows what
// is held. Its paths are in lower case.
type controls struct {
	held    []string // what was down before this frame
	changes []Key    // what has gone down or up in this frame

	amounts [len(analogPaths)]float64 // from 0 to 1
	pressed [len(analogPaths)]bool
}

// beginFrame takes a frame's input, and turns the moves of sticks and triggers into presses and releases.
func (c *controls) beginFrame(input Input) {
	for _, key := range input.Keys {
		c.changes = append(c.changes, Key{strings.ToLower(key.Path), key.Down})
	}
	c.amounts = input.Gamepad.amounts()
	for i, amount := range c.amounts {
		if isDown := amount >= pressPoint || c.pressed[i] && amount > releasePoint; isDown != c.pressed[i] {
			c.pressed[i], c.changes = isDown, append(c.changes, Key{analogPaths[i], isDown})
		}
	}
}

func (c *controls) endFrame() {
	for _, key := range c.changes {
		c.held = slices.DeleteFunc(c.held, func(path string) bool { return path == key.Path })
		if key.Down {
			c.held = append(c.held, key.Path)
		}
	}
	c.changes = c.changes[:0]
}

// amount returns how far a stick's direction or a trigger is pushed, or 0 for any other control.
func (c *controls) amount(path string) float64 {
	if i := slices.Index(analogPaths[:], path); i >= 0 {
		return c.amounts[i]
	}
	return 0
}

func (g Gamepad) amounts() [len(analogPaths)]float64 {
	leftX, leftY := pastDeadZone(g.LeftX, g.LeftY)
	rightX, rightY := pastDeadZone(g.RightX, g.RightY)
	leftTrigger, _ := pastDeadZone(g.LeftTrigger, 0)
	rightTrigger, _ := pastDeadZone(g.RightTrigger, 0)
	amounts := [...]float64{leftY, -leftY, -leftX, leftX, rightY, -rightY, -rightX, rightX, leftTrigger, rightTrigger}
	for i := range amounts {
		amounts[i] = max(amounts[i], 0)
	}
	return amounts
}

// pastDeadZone keeps a stick's direction, and scales its length to run from 0 at the dead zone's edge to 1.
func pastDeadZone(x, y float64) (float64, float64) {
	length := math.Hypot(x, y)
	if length <= deadZone || math.IsNaN(length) || math.IsInf(length, 0) {
		return 0, 0
	}
	scaled := min((length-deadZone)/(1-deadZone), 1)
	return x / length * scaled, y / length * scaled
}
