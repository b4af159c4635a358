package client

import "github.com/tickwire/tickwire/client/shown"

// Shown returns the objects as they should be drawn now. The player's own are predicted, if the game has predicted
// rules, and the others move smoothly from tick to tick, a little late. Call it once for each frame, after Poll or
// Frame. The view is always the same, and holds still during a loop over its world.
func (c *Client) Shown() *shown.View {
	view := c.game.View()
	if !view.World().Looping() {
		c.game.Show()
		c.drawn = view.Tick()
	}
	return view
}

// SetDrawn is for programs that interpolate by themselves, and so do not call Shown. It says at which tick, with a
// fraction, they draw other players' objects. The server rewinds to that tick for the input and commands that follow.
func (c *Client) SetDrawn(tick float64) {
	if tick > 0 {
		c.drawn = min(tick, float64(c.Replica().Tick()))
	}
}

// IsPredicted reports whether the game has predicted rules, or has had them since the client joined.
func (c *Client) IsPredicted() bool { return c.game.IsPredicted() }
