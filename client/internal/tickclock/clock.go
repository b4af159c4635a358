// Package tickclock decides when a client begins each predicted tick: just early enough for the tick's input to
// reach the server in time.
//
// The server reports how much time a tick's stamp had to spare. Added to the moment at which the client began that
// tick, this gives a deadline that does not depend on how the client has steered since, so the steering cannot
// oscillate. The clock aims a little ahead of the earliest recent deadline.
package tickclock

import (
	"slices"
	"time"
)

const (
	window       = 128                    // how many deadlines are remembered
	settled      = 16                     // With fewer deadlines than this, the clock keeps one more tick in hand.
	margin       = 15 * time.Millisecond  // the time to spare at the earliest deadline
	steering     = 20                     // A tick is longer or shorter by at most one part in this many.
	maxOvershoot = 500 * time.Millisecond // how long the clock runs on when no batch comes
	silence      = 400 * time.Millisecond // After such a gap between batches, the server's ticks may have shifted.
	maxAhead     = 240                    // bounds the unconfirmed ticks, whatever the server reports
)

// A mark ties a tick to a time.
type mark struct {
	tick uint64
	at   time.Time
}

// Clock counts a client's predicted ticks. They go backwards only through Reset, or if the server's ticks do.
type Clock struct {
	period, roundTrip time.Duration

	tick      uint64    // the newest tick that has begun
	began     time.Time // when that tick was due
	due       time.Time // when the next tick is due
	confirmed mark      // the newest batch, and its arrival
	aim       mark      // when a tick should ideally begin

	begun     [256]mark // when each recent tick was due, by tick modulo the length
	deadlines []mark    // for recent ticks, the last moment at which they could have begun
}

// Reset forgets everything, as for a new connection. The clock stands until the next call of Confirm.
func (c *Clock) Reset(period, roundTrip time.Duration) {
	*c = Clock{period: max(period, time.Microsecond), roundTrip: roundTrip, deadlines: c.deadlines[:0]}
}

// Tick returns the newest tick that has begun, or 0 before the first.
func (c *Clock) Tick() uint64 { return c.tick }

// Next returns the earliest tick that can begin next.
func (c *Clock) Next() uint64 { return max(c.tick, c.confirmed.tick) + 1 }

// Period returns how long the server's ticks take.
func (c *Clock) Period() time.Duration { return c.period }

// RoundTrip returns the latest estimate of the round trip.
func (c *Clock) RoundTrip() time.Duration { return c.roundTrip }

// SetPeriod takes the server's report of how long its ticks take.
func (c *Clock) SetPeriod(period time.Duration) {
	if (period - c.period).Abs() > c.period/100 {
		c.deadlines = c.deadlines[:0] // They lie on a line of another slope.
	}
	c.period = period
}

// SetRoundTrip takes the server's measurement of the round trip.
func (c *Clock) SetRoundTrip(roundTrip time.Duration) { c.roundTrip = roundTrip }

// Fraction returns how much of the time from the newest tick to the next has passed, from 0 to 1.
func (c *Clock) Fraction(now time.Time) float64 {
	if !now.Before(c.due) || c.tick == 0 {
		return 1
	}
	return max(0, float64(now.Sub(c.began))/float64(c.due.Sub(c.began)))
}

// Confirm takes the arrival of a tick's batch. Until the server reports a slack, the clock goes by these arrivals.
func (c *Clock) Confirm(tick uint64, arrived time.Time) {
	if tick < c.confirmed.tick {
		c.Reset(c.period, c.roundTrip)
	}
	guess := mark{tick, arrived.Add(-c.roundTrip - margin - c.period)}
	if arrived.Sub(c.confirmed.at) > silence+2*c.period {
		c.aim, c.deadlines = guess, c.deadlines[:0]
		clear(c.begun[:])
	} else if len(c.deadlines) == 0 && guess.at.Before(c.timeOf(tick, c.aim)) {
		c.aim = guess
	}
	c.confirmed = mark{tick, arrived}
}

// Report takes the time that the stamp of a tick had to spare when it reached the server.
func (c *Clock) Report(tick uint64, slack time.Duration) {
	begun := c.begun[tick%uint64(len(c.begun))]
	if begun.tick != tick {
		return
	}
	if len(c.deadlines) == window {
		c.deadlines = slices.Delete(c.deadlines, 0, 1)
	}
	c.deadlines = append(c.deadlines, mark{tick, begun.at.Add(slack)})
	var buffer [window]time.Duration
	slacks := buffer[:len(c.deadlines)]
	for i, deadline := range c.deadlines {
		slacks[i] = c.timeOf(tick, deadline).Sub(begun.at)
	}
	slices.Sort(slacks)
	spare := max(slacks[0], slacks[len(slacks)/2]-c.maxSpread()) - margin
	if len(slacks) < settled {
		spare -= c.period
	}
	c.aim = mark{tick, begun.at.Add(spare)}
}

// maxSpread is the most that the clock allows for stamps that are slower than usual. It covers two lost datagrams in
// a row. To allow for a longer stall would delay all input for seconds afterwards.
func (c *Clock) maxSpread() time.Duration { return 2*c.period + 50*time.Millisecond }

// timeOf returns the time of a tick, counting whole periods from a mark.
func (c *Clock) timeOf(tick uint64, from mark) time.Time {
	return from.at.Add(time.Duration(int64(tick-from.tick)) * c.period)
}

// limit returns the last tick that may begin before another batch arrives.
func (c *Clock) limit() uint64 {
	return c.confirmed.tick + min(uint64((c.roundTrip+maxOvershoot)/c.period)+3, maxAhead)
}

// Due returns when the next tick is due, or false if it has to wait for a batch.
func (c *Clock) Due() (time.Time, bool) { return c.due, c.confirmed.tick != 0 && c.tick < c.limit() }

// Advance begins a tick if one is due. That is the next tick, unless the clock is too far behind and jumps.
func (c *Clock) Advance(now time.Time) bool {
	if due, can := c.Due(); !can || now.Before(due) {
		return false
	}
	far := c.maxSpread() + c.period
	next, began := c.tick+1, c.due
	if next <= c.confirmed.tick || now.Sub(c.timeOf(next, c.aim)) > far {
		wanted := int64(c.aim.tick) + int64(now.Sub(c.aim.at)/c.period) + 1
		next, began = min(uint64(max(wanted, int64(c.Next()))), c.limit()), now
	} else if now.Sub(began) > c.period && now.Before(c.timeOf(next, c.aim)) {
		began = now // The clock has waited for a batch, and has nothing to catch up on.
	}
	c.tick, c.began = next, began
	c.begun[next%uint64(len(c.begun))] = mark{next, began}

	early := c.timeOf(next, c.aim).Sub(began)
	stretch := max(-c.period/steering, min(early, c.period/steering))
	if early > far {
		stretch = c.period // Far ahead, as after a pause, the clock runs at half pace. To stop would freeze the player.
	}
	c.due = began.Add(c.period + stretch)
	return true
}
