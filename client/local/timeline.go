package local

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickwire/tickwire/client/internal/tickclock"
	"github.com/tickwire/tickwire/client/predict"
	"github.com/tickwire/tickwire/internal/wire"
)

// Timeline runs a client ahead of the server, and knows what the player has asked for in each unconfirmed tick. Until
// Start is called, nothing is stamped with a tick, and the server runs everything as it arrives.
type Timeline struct {
	Clock tickclock.Clock

	onTick func() // nil while the clock is stopped
	sent   []sentFrame
	steps  []predict.Step

	confirmed uint64          // the tick of the last frame
	input     wire.InputState // the input as the server has it after that tick
	override  wire.Override
}

// A sentFrame is a command or an input that the server has not run yet.
type sentFrame struct {
	sequence, tick uint64
	frame          []byte
}

// Start has onTick called for each predicted tick, inside [Game.RunTicks]. If the clock jumps, it is called once.
func (t *Timeline) Start(onTick func()) { t.onTick = onTick }

func (t *Timeline) stop() { t.onTick = nil }

// NextTick returns the tick to stamp on a command or an input that is given now, or 0 for no tick.
func (t *Timeline) NextTick() uint64 {
	if t.onTick == nil || t.Clock.Tick() == 0 {
		return 0
	}
	return t.Clock.Next()
}

// Sent notes a well-formed Command or Input frame, and the tick that it was stamped with. It keeps the frame.
func (t *Timeline) Sent(frame []byte, tick uint64) {
	t.sent = append(t.sent, sentFrame{wire.SequenceOf(frame), tick, frame})
}

func (t *Timeline) forgetSent() { t.sent = nil }

// reset starts over on a new connection. The commands that are sent again have no stamps, and run at once.
func (t *Timeline) reset(tickRate int, handshake time.Duration) {
	// A handshake that has waited out an outage would put the clock seconds ahead, and it comes back only slowly.
	t.Clock.Reset(time.Second/time.Duration(tickRate), min(handshake, cmp.Or(t.Clock.RoundTrip(), handshake)))
	t.override = wire.Override{}
	for i := range t.sent {
		t.sent[i].tick = 0
	}
}

// confirm takes what a frame says about the clock, the commands and the input.
func (t *Timeline) confirm(report wire.Report, arrived time.Time) {
	timing := report.Timing
	if timing.RoundTrip > 0 {
		t.Clock.SetRoundTrip(timing.RoundTrip)
	}
	if timing.Period > 0 {
		t.Clock.SetPeriod(timing.Period)
	}
	t.Clock.Confirm(report.Tick, arrived)
	if timing.Stamp > 0 {
		t.Clock.Report(timing.Stamp, timing.Slack)
	}
	if timing.Override != nil {
		t.override = *timing.Override
	}
	ran := 0
	for ; ran < len(t.sent) && t.sent[ran].sequence <= report.Commands; ran++ {
		t.sent[ran].changeInput(&t.input)
	}
	t.sent = slices.Delete(t.sent, 0, ran)
	t.input.SetOwed(timing.Owed)
	t.confirmed = report.Tick
}

// changeInput applies the frame if it is an input, and reports whether it has a press.
func (s sentFrame) changeInput(state *wire.InputState) (presses bool) {
	if wire.TypeOf(s.frame) != wire.TypeInput {
		return false
	}
	in, _ := wire.ParseInput(s.frame)          // The session has encoded the frame itself,
	input, _ := wire.CheckInput(in.AgentInput) // but may have left it to the server to cut the move.
	state.Change(input)
	return in.Pressed != 0
}

// Unconfirmed returns a step for each tick after the last frame's, up to the newest predicted tick. Whatever has
// missed its tick and has not run yet is in the first step. The slice is valid until the next call.
func (t *Timeline) Unconfirmed() []predict.Step {
	t.steps = t.steps[:0]
	input, rest, press := t.input, t.sent, uint64(0)
	for tick := t.confirmed + 1; tick <= t.Clock.Tick(); tick++ {
		s := predict.Step{Tick: tick}
		for ; len(rest) > 0 && rest[0].tick <= tick; rest = rest[1:] {
			if wire.TypeOf(rest[0].frame) == wire.TypeCommand {
				command, _ := wire.ParseCommand(rest[0].frame) // The session has encoded the frame itself.
				s.Commands = append(s.Commands, command)
			} else if rest[0].changeInput(&input) {
				press = rest[0].sequence
			}
		}
		s.Input, s.Press = t.override.Over(input.Next()), press
		t.steps = append(t.steps, s)
	}
	return t.steps
}
