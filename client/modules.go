package client

import (
	"time"

	"github.com/tickwire/tickwire/scripting/frontend"
)

// frameInterval is the time between the modules' frames while Next waits.
const frameInterval = time.Second / 60

// Modules returns the player's modules, or nil if Config has no Host.
func (c *Client) Modules() *frontend.Runner { return c.game.Modules() }

// Frame calls Poll, and then runs one frame of the player's modules. It is for programs with a frame loop of their
// own: Next runs frames by itself, 60 a second, while it waits.
func (c *Client) Frame() error {
	if err := c.Poll(); err != nil || c.frames == nil {
		return err
	}
	c.handling = true
	defer func() { c.handling = false }()
	c.runFrame()
	return c.err
}

// frameDue returns a channel that signals each frame. Without modules, or while joining, the channel
// never signals.
func (c *Client) frameDue() <-chan time.Time {
	if c.frames == nil {
		return nil
	}
	return c.frames.C
}

func (c *Client) runFrame() {
	if c.game.ModulesSeeShown() {
		c.Shown()
	}
	c.game.RunModules()
}
