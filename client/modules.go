package client

import (
	"errors"
	"net"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/space"
)

// frameInterval is the time between the modules' frames while Next waits.
const frameInterval = time.Second / 60

// modules runs the main.lua of each of a player's modules. Its driver is nil if Config has no Host.
type modules struct {
	driver    *frontend.Driver
	frames    *time.Ticker
	frameAt   time.Time
	refusalAt time.Time // when a refused message was last reported on the console
	// modulesSeeShown says that the game had predicted rules when the client joined. A module keeps its world for life.
	modulesSeeShown bool
}

// Modules returns the player's modules, or nil if Config has no Host.
func (c *Client) Modules() *frontend.Runner {
	if c.driver == nil {
		return nil
	}
	return c.driver.Runner
}

// Frame calls Poll, and then runs one frame of the player's modules. It is for programs with a frame loop of their
// own: Next runs frames by itself, 60 a second, while it waits.
func (c *Client) Frame() error {
	if err := c.Poll(); err != nil || c.driver == nil {
		return err
	}
	c.handling = true
	defer func() { c.handling = false }()
	c.runFrame()
	return c.err
}

// RunModules is for Tickwire's own packages. It runs one frame of the modules on the objects as Shown last returned
// them, so that a page draws exactly what the modules have seen.
func (c *Client) RunModules() {
	c.handling = true
	defer func() { c.handling = false }()
	c.stepModules()
}

// openModules creates the modules' driver before the first dial, so that the driver gets the server's first
// messages. No module runs before startFrames.
func (c *Client) openModules(address string) {
	if c.config.Host != nil {
		origin, _, _ := net.SplitHostPort(address) // The join URL has been checked.
		c.driver = frontend.NewDriver(c.config.Host, game{c}, origin)
		c.onMessage = c.driver.Receive
	}
}

func (c *Client) startFrames() {
	if c.driver != nil {
		c.modulesSeeShown = c.IsPredicted()
		c.frames, c.frameAt = time.NewTicker(frameInterval), time.Now()
	}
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
	if c.modulesSeeShown {
		c.Shown()
	}
	c.stepModules()
}

func (c *Client) stepModules() {
	if c.move != nil { // The modules restart in the next room.
		return
	}
	if c.modulesSeeShown {
		c.releaseShown()
	}
	now := time.Now()
	elapsed := now.Sub(c.frameAt)
	c.frameAt = now
	c.driver.Frame(elapsed)
}

func (c *Client) closeModules() {
	if c.frames != nil {
		c.frames.Stop()
		c.driver.Close()
	}
}

// game adapts a Client to modmsg.Game, the interface through which modules use the client. In a game with predicted
// rules they see what is shown, and in any other game the replica.
type game struct{ *Client }

func (g game) World() *ecs.World {
	if g.modulesSeeShown {
		return g.view().World()
	}
	return g.replica.World()
}

func (g game) Tick() uint64 { return g.replica.Tick() }

func (g game) Sent(e ecs.Entity, c *ecs.Component, f *ecs.Field) bool {
	if g.modulesSeeShown {
		return g.view().Sent(e, c, f)
	}
	return g.replica.Sent(e, c, f)
}

func (g game) Maps() *space.Maps {
	if g.modulesSeeShown {
		return g.view().Maps()
	}
	return g.replica.Maps()
}

func (g game) CommandBytes() int { return g.welcome.Limits.CommandBytes }

func (g game) SendCommand(name string, params map[string]any, done func(error)) error {
	return g.Send(name, g.confirmedIDs(params).(map[string]any), done)
}

func (g game) SendMessage(topic string, data any) error {
	return g.sendMessage(topic, g.confirmedIDs(data), func(outcome error) {
		if refusal, isRefusal := errors.AsType[Refusal](outcome); isRefusal {
			g.refusedMessage(refusal)
		}
	})
}

// refusedMessage prints a refusal on the modules' console, at most once a second.
func (c *Client) refusedMessage(reason Refusal) {
	if now := time.Now(); now.Sub(c.refusalAt) >= time.Second {
		c.refusalAt = now
		c.config.Host.Print("[server] a module's message was refused: " + string(reason))
	}
}
