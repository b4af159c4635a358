package client

import (
	"cmp"
	"time"

	"github.com/tickwire/tickwire/client/internal/tickclock"
	"github.com/tickwire/tickwire/client/predict"
	"github.com/tickwire/tickwire/internal/wire"
)

// ticks runs the client ahead of the server. Until startClock is called, nothing is stamped with a tick, and the
// server runs everything as it arrives.
type ticks struct {
	clock     tickclock.Clock
	onTick    func() // nil while the clock is stopped
	tickTimer *time.Timer
	steps     []predict.Step

	wantsTiming bool    // The client asks each connection's server for its timing.
	drawn       float64 // the fractional tick at which other players were last drawn, or 0
	wantsDrawn  bool    // The game rewinds.

	confirmedTick  uint64          // the tick of the last frame
	confirmedInput wire.InputState // the input as the server has it after that tick
	override       wire.Override
}

// RoundTrip returns the time to the server and back, as the server measures it. The server reports it only after
// the first call, which returns how long the handshake took.
func (c *Client) RoundTrip() time.Duration {
	c.askTiming()
	return c.clock.RoundTrip()
}

func (c *Client) askTiming() {
	if !c.wantsTiming && c.writer != nil && c.welcome.Features&wire.FeatureClock != 0 {
		c.writer.send(outgoing{frame: []byte{byte(wire.TypeAskTiming)}})
	}
	c.wantsTiming = true
}

// startClock has onTick called for each predicted tick, inside Next and Poll. If the clock jumps, it is called once.
func (c *Client) startClock(onTick func()) {
	c.onTick = onTick
	c.askTiming()
}

func (c *Client) stopClock() { c.onTick = nil }

// resetClock starts over on a new connection. The commands that are sent again have no stamps, and run at once.
func (c *Client) resetClock(conn *connection) {
	// A handshake that has waited out an outage would put the clock seconds ahead, and it comes back only slowly.
	roundTrip := min(conn.handshakeTook, cmp.Or(c.clock.RoundTrip(), conn.handshakeTook))
	c.clock.Reset(time.Second/time.Duration(conn.welcome.TickRate), roundTrip)
	c.override, c.wantsDrawn = wire.Override{}, false
	for _, waiting := range c.pending {
		waiting.stamp = wire.Stamp{}
	}
	if c.wantsTiming {
		c.wantsTiming = false
		c.askTiming()
	}
}

// stamp returns the stamp for a command or an input that is given now.
func (c *Client) stamp() (s wire.Stamp) {
	if c.onTick != nil && c.clock.Tick() != 0 {
		s.Tick = c.clock.Next()
	}
	if c.wantsDrawn && c.drawn > 0 {
		s.Drawn = c.drawn
	}
	return s
}

// noteTiming takes what a frame says about the clock and the input. Call it before noteResults.
func (c *Client) noteTiming(report wire.Report, arrived time.Time) {
	t := report.Timing
	if t.RoundTrip > 0 {
		c.clock.SetRoundTrip(t.RoundTrip)
	}
	if t.Period > 0 {
		c.clock.SetPeriod(t.Period)
	}
	c.clock.Confirm(report.Tick, arrived)
	if t.Stamp > 0 {
		c.clock.Report(t.Stamp, t.Slack)
	}
	if t.Override != nil {
		c.override = *t.Override
	}
	c.wantsDrawn, c.stats.LateInputs = c.wantsDrawn || t.WantsDrawn, c.stats.LateInputs+t.Late

	for _, waiting := range c.pending {
		if waiting.sequence > report.Commands {
			break
		}
		if waiting.sequence > c.ran {
			waiting.changeInput(&c.confirmedInput)
		}
	}
	c.confirmedInput.SetOwed(t.Owed)
	c.confirmedTick = report.Tick
}

// changeInput applies the command if it is an input, and reports whether it has a press.
func (c *command) changeInput(state *wire.InputState) (presses bool) {
	if wire.TypeOf(c.frame) != wire.TypeInput {
		return false
	}
	in, _ := wire.ParseInput(c.frame) // The client has encoded the frame itself.
	state.Change(in.AgentInput)
	return in.Pressed != 0
}

// isTicking reports whether predicted ticks can run. They need a connection, and a replica to start from.
// They begin before Join returns, so that even the first input is stamped.
func (c *Client) isTicking() bool {
	return c.onTick != nil && c.writer != nil && c.current && c.err == nil
}

// tickDue returns a channel that signals when the next tick is due, or that never signals.
func (c *Client) tickDue() <-chan time.Time {
	due, can := c.clock.Due()
	if !can || !c.isTicking() {
		return nil
	}
	if c.tickTimer == nil {
		c.tickTimer = time.NewTimer(0)
	}
	c.tickTimer.Reset(time.Until(due))
	return c.tickTimer.C
}

// runTicks begins the ticks that are due, and predicts them.
func (c *Client) runTicks() {
	if !c.isTicking() {
		return
	}
	defer c.predict()
	for now := time.Now(); c.isTicking() && c.clock.Advance(now); {
		stamp := c.stamp()
		stamp.Tick = c.clock.Tick()
		c.writer.send(outgoing{frame: stamp.Append(nil)})
		c.onTick()
	}
}

// unconfirmed returns a step for each tick after the last frame's, up to the newest predicted tick. Whatever has
// missed its tick and has not run yet is in the first step. The slice is valid until the next call.
func (c *Client) unconfirmed() []predict.Step {
	c.steps = c.steps[:0]
	input, rest, press := c.confirmedInput, c.pending, uint64(0)
	for tick := c.confirmedTick + 1; tick <= c.clock.Tick(); tick++ {
		s := predict.Step{Tick: tick}
		for ; len(rest) > 0 && rest[0].stamp.Tick <= tick; rest = rest[1:] {
			switch waiting := rest[0]; {
			case waiting.sequence <= c.ran:
			case wire.TypeOf(waiting.frame) == wire.TypeCommand:
				sent, _ := wire.ParseCommand(waiting.frame) // The client has encoded the frame itself.
				s.Commands = append(s.Commands, sent)
			case waiting.changeInput(&input):
				press = waiting.sequence
			}
		}
		s.Input, s.Press = c.override.Over(input.Next()), press
		c.steps = append(c.steps, s)
	}
	return c.steps
}
