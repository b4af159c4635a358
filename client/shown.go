package client

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire/client/shown"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// While no frames run, at most maxUnshown notifications wait for the modules. Older ones are passed on at once.
const maxUnshown = 1024

// showing is what the client keeps for drawing. It costs nothing until a program or a module asks what is shown.
type showing struct {
	shown      *shown.Updater
	hasRules   bool // The game has had predicted rules.
	forModules []unshown
}

// An unshown is a notification that waits until the modules are shown the objects that it names.
type unshown struct {
	Notification
	tick uint64
}

// Shown returns the objects as they should be drawn now. The player's own are predicted, if the game has predicted
// rules, and the others move smoothly from tick to tick, a little late. Call it once for each frame, after Poll or
// Frame. The view is always the same, and holds still during a loop over its world.
func (c *Client) Shown() *shown.View {
	view := c.view()
	if !view.World().Looping() {
		var prediction shown.Prediction
		if c.predictor != nil {
			prediction = c.predictor
		}
		now := time.Now()
		c.shown.Show(now, prediction, c.clock.Fraction(now))
		c.drawn = view.Tick()
	}
	return view
}

// SetDrawn is for programs that interpolate by themselves, and so do not call Shown. It says at which tick, with a
// fraction, they draw other players' objects. The server rewinds to that tick for the input and commands that follow.
func (c *Client) SetDrawn(tick float64) {
	if tick > 0 {
		c.drawn = min(tick, float64(c.replica.Tick()))
	}
}

// IsPredicted reports whether the game has predicted rules, or has had them since the client joined.
func (c *Client) IsPredicted() bool {
	c.hasRules = c.hasRules || c.predictor != nil
	return c.hasRules
}

// view returns the view as it was last shown.
func (c *Client) view() *shown.View {
	if c.shown == nil {
		c.shown = shown.NewUpdater(c.replica, c.welcome.TickRate, time.Now())
	}
	return c.shown.View
}

// notifyModules passes a notification to the modules. If they see what is shown, it waits for their next frame.
func (c *Client) notifyModules(n Notification) {
	if !c.modulesSeeShown {
		c.driver.Notify(n.Name, n.Entity, n.Data)
	} else if c.forModules = append(c.forModules, unshown{n, c.replica.Tick()}); len(c.forModules) > maxUnshown {
		c.releaseUnshown()
	}
}

// releaseShown passes the modules the waiting notifications, up to one that names an object that is yet to be shown.
func (c *Client) releaseShown() {
	view := c.view()
	isComing := func(e ecs.Entity) bool { return c.World().Alive(e) && !view.World().Alive(view.ID(e)) }
	for len(c.forModules) > 0 {
		n := c.forModules[0]
		isAhead := float64(n.tick) > view.Tick() && n.tick <= c.replica.Tick()
		if isAhead && slices.ContainsFunc(payload.AppendEntities([]ecs.Entity{n.Entity}, n.Data), isComing) {
			return
		}
		c.releaseUnshown()
	}
}

// releaseUnshown passes the modules the oldest waiting notification.
func (c *Client) releaseUnshown() {
	n, view := c.forModules[0], c.view()
	c.forModules[0], c.forModules = unshown{}, c.forModules[1:]
	c.driver.Notify(n.Name, view.ID(n.Entity), payload.MapEntities(n.Data, view.ID))
}

// confirmedIDs returns a module's value with the ids that the server knows.
func (c *Client) confirmedIDs(value any) any {
	if !c.modulesSeeShown {
		return value
	}
	return payload.MapEntities(value, c.view().ConfirmedID)
}
