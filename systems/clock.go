package systems

import (
	"math"
	"time"
)

// Tick is a moment of a simulation's time.
type Tick struct {
	Number  uint64  // the first tick is 1
	Seconds float64 // how long the simulation has run
	Delta   float32 // the seconds since the rule last ran: one tick, or a system's whole interval
	Delta64 float64 // Delta without the rounding to float32
	Unix    float64 // the wall clock, in seconds
}

// fixedDate is where Tick.Unix starts when there is no Config.Clock: 2030-01-01, UTC.
const fixedDate = 1_893_456_000

// A clock counts ticks, and converts between ticks and seconds.
type clock struct {
	now       Tick
	rate      int              // ticks a second
	rateSince Tick             // the moment at which a restore last changed the rate
	wall      func() time.Time // nil if the date follows from the ticks
}

// Now returns the running tick, or else the last tick. Before the first tick, its number is 0.
func (c *clock) Now() Tick { return c.now }

func (c *clock) setTick(number uint64) {
	c.now.Number, c.now.Seconds = number, c.rateSince.Seconds+float64(number-c.rateSince.Number)/float64(c.rate)
	c.setInterval(1)
}

func (c *clock) readWallClock() {
	if c.now.Unix = fixedDate + c.now.Seconds; c.wall != nil {
		c.now.Unix = float64(c.wall().UnixMilli()) / 1000
	}
}

func (c *clock) setInterval(ticks int) {
	c.now.Delta64 = float64(ticks) / float64(c.rate)
	c.now.Delta = float32(c.now.Delta64)
}

// ticksIn converts seconds to ticks, rounding up. It tolerates the rounding error of a decimal fraction, so that
// 0.1 s is 3 ticks at 30 ticks a second.
func (c *clock) ticksIn(seconds float64) uint64 {
	return uint64(min(max(math.Ceil(seconds*float64(c.rate)-1e-6), 0), 1<<53))
}
