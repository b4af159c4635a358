package netsync

import (
	"time"

	"github.com/tickwire/tickwire/internal/wire"
)

// hold queues what a client has sent until its tick, and measures how early it has come. A stamp is cut to one
// second ahead.
func (t *intake) hold(s *session, c command) {
	c.heldAt = t.tick()
	if stamp, now := c.stamp.Tick, c.heldAt; stamp != 0 {
		second := uint64(t.room.Config().TickRate)
		c.stamp.Tick = min(stamp, now+second)
		ahead := max(int64(c.stamp.Tick-now), -60*int64(second))
		if c.kind == wire.TypeStamp {
			// Time that the room has spent in a pause or a stall is not slack that the client can count on.
			waited := max(0, min(t.wall.Sub(c.arrived), t.times.period))
			s.timing.noteSlack(stamp, time.Duration(ahead)*t.times.period+waited)
		} else if t.config.Stats.Inputs.Add(1); ahead < 0 {
			t.config.Stats.LateInputs.Add(1)
			s.timing.late++
			s.timing.news.Late++
		}
	}
	s.held.add(c)
}

// tickInput gathers what one player's input and lone stamps say in one tick.
type tickInput struct {
	changed bool
	// The tick that was drawn is taken from the first press, or else from the last input, or else from a lone stamp.
	drawn   float64
	pressed bool
	// The wait is that of the last command or input, or else of a lone stamp.
	heldAt uint64
	acted  bool
}

// noteWait takes an item that leaves the queue. Only a wait that has been served counts as the player's lead, or a
// client could rewind further by sending a stamp far ahead.
func (in *tickInput) noteWait(c command) {
	if acts := c.kind == wire.TypeCommand || c.kind == wire.TypeInput; acts || c.kind == wire.TypeStamp && !in.acted {
		in.heldAt, in.acted = c.heldAt, acts
	}
}

func (in *tickInput) take(s *session, c command) {
	if c.stamp.Drawn != 0 && !in.pressed && (c.kind == wire.TypeInput || !in.changed) {
		in.drawn = c.stamp.Drawn
	}
	if c.kind == wire.TypeInput {
		s.controls.Change(c.input)
		in.changed, in.pressed = true, in.pressed || c.input.Pressed != 0
	}
}

// steer passes a player's input for this tick to the room. In a room with modules it goes by way of the
// player's server.lua, which may override it.
func (t *intake) steer(s *session, in tickInput, isCutOff bool) {
	if in.heldAt != 0 {
		s.timing.latency.Lead = t.duration(t.tick() - in.heldAt + 1)
	}
	if in.drawn != 0 {
		t.room.SetDrawn(s.player, in.drawn)
	}
	if !in.changed && !s.controls.HasPresses() {
		return
	}
	input := s.controls.Held()
	if !isCutOff { // The room drops the presses of a disconnected player, so they wait for its return.
		input = s.controls.Next()
	}
	if t.mail.isOpen {
		t.mail.received = append(t.mail.received, wire.Delivery{Player: s.player, Input: &input})
	} else {
		_ = t.room.SetInput(s.player, input) // The input has been checked, and a player who has left needs none.
	}
}
