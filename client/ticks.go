package client

import (
	"time"

	"github.com/tickwire/tickwire/internal/wire"
)

// ticks is the session's part in running ahead of the server. The game's Timeline has the clock.
type ticks struct {
	tickTimer   *time.Timer
	wantsTiming bool    // The client asks each connection's server for its timing.
	drawn       float64 // the fractional tick at which other players were last drawn, or 0
	wantsDrawn  bool    // The game rewinds.
}

// RoundTrip returns the time to the server and back, as the server measures it. The server reports it only after
// the first call, which returns how long the handshake took.
func (c *Client) RoundTrip() time.Duration {
	c.askTiming()
	return c.game.Timeline.Clock.RoundTrip()
}

func (c *Client) askTiming() {
	if !c.wantsTiming && c.writer != nil && c.welcome.Features&wire.FeatureClock != 0 {
		c.writer.send(outgoing{frame: []byte{byte(wire.TypeAskTiming)}})
	}
	c.wantsTiming = true
}

// resetTiming starts over on a new connection.
func (c *Client) resetTiming() {
	c.wantsDrawn = false
	if c.wantsTiming {
		c.wantsTiming = false
		c.askTiming()
	}
}

// stamp returns the stamp for a tick, with the tick that the player sees if the game rewinds.
func (c *Client) stamp(tick uint64) wire.Stamp {
	if c.wantsDrawn {
		return wire.Stamp{Tick: tick, Drawn: c.drawn}
	}
	return wire.Stamp{Tick: tick}
}

// tickDue returns a channel that signals when the next tick is due, or that never signals.
func (c *Client) tickDue() <-chan time.Time {
	due, can := c.game.TickDue()
	if !can {
		return nil
	}
	if c.tickTimer == nil {
		c.tickTimer = time.NewTimer(0)
	}
	c.tickTimer.Reset(time.Until(due))
	return c.tickTimer.C
}
