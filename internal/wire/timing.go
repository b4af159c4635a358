package wire

import (
	"math"
	"time"

	"github.com/tickwire/tickwire/internal/encoding/pack"
)

// FeatureClock lets a client send Input and Stamp, and a batch carry Timing.
const FeatureClock = 1 << 3

// These are the frames that a client sends with FeatureClock.
const (
	TypeStamp Type = 11 + iota
	TypeInput
	TypeAskTiming // The client wants to be told its round trip and the length of a tick, whenever they change.
)

// drawnParts is how many parts a tick has in a Stamp's Drawn.
const drawnParts = 256

// A Stamp goes in front of a Command or an Input, in the same frame. A client that predicts also sends a stamp
// alone as it begins each tick, and the server reports how early those arrive.
type Stamp struct {
	Tick  uint64  // the tick in which to run, or 0 for the next
	Drawn float64 // the fractional tick that the player saw, or 0
}

// Append appends the stamp. The stamped frame, if there is one, follows.
func (s Stamp) Append(dst []byte) []byte {
	return pack.AppendUint(pack.AppendUint(append(dst, byte(TypeStamp)), s.Tick), uint64(math.Round(s.Drawn*drawnParts)))
}

// ParseStamp reads a Stamp, and returns the frame that follows it, which may be empty.
func ParseStamp(frame []byte) (s Stamp, stamped []byte, err error) {
	p := newParser(frame, TypeStamp)
	s = Stamp{p.Uint(), float64(p.Uint()) / drawnParts}
	if kind := TypeOf(p.Rest); len(p.Rest) > 0 && kind != TypeCommand && kind != TypeInput {
		p.Fail("a frame of type %d cannot be stamped", kind)
	}
	return s, p.Rest, p.Err
}

// Timing is the part of a batch that concerns the client's clock and input. A field is zero if there is no news of it.
type Timing struct {
	// Of the lone stamps that have arrived since the last report, the one for the tick Stamp had the least time to
	// spare. That time is Slack, which is negative if the stamp was late.
	Stamp uint64
	Slack time.Duration

	RoundTrip  time.Duration
	Period     time.Duration // how long the room's ticks really take
	Late       uint64        // how many more commands and inputs have arrived after their tick
	Override   *Override
	WantsDrawn bool // The game rewinds, so commands and input should say what was drawn.

	// Owed has the presses that the server has taken and has yet to run. Every batch repeats it, so nil means none.
	Owed *Presses
}

const (
	timingSlack byte = 1 << iota
	timingRoundTrip
	timingPeriod
	timingLate
	timingOverride
	timingWantsDrawn
	timingOwed
	timingEnd
)

// maxTimingUnits bounds the durations of a Timing, in their units on the wire.
const maxTimingUnits = 1 << 24

func (t *Timing) append(dst []byte) []byte {
	dst = append(dst, bitIf(t.Stamp > 0, timingSlack)|bitIf(t.RoundTrip > 0, timingRoundTrip)|bitIf(t.Period > 0, timingPeriod)|
		bitIf(t.Late > 0, timingLate)|bitIf(t.Override != nil, timingOverride)|bitIf(t.WantsDrawn, timingWantsDrawn)|
		bitIf(t.Owed != nil, timingOwed))
	if t.Stamp > 0 {
		ms := max(-maxTimingUnits/2, min(t.Slack.Milliseconds(), maxTimingUnits/2))
		dst = pack.AppendUint(pack.AppendUint(dst, t.Stamp), uint64(ms<<1^ms>>63))
	}
	for _, d := range [...]time.Duration{t.RoundTrip, t.Period} {
		if d > 0 {
			dst = pack.AppendUint(dst, uint64(max(1, min(d.Microseconds(), maxTimingUnits))))
		}
	}
	if t.Late > 0 {
		dst = pack.AppendUint(dst, t.Late)
	}
	if o := t.Override; o != nil {
		dst = appendAgentInput(pack.AppendUint(pack.AppendBool(pack.AppendBool(dst, o.Move), o.Look), uint32(o.Buttons)), o.Input)
	}
	if t.Owed != nil {
		ticks := t.Owed[:t.Owed.Ticks()]
		dst = pack.AppendUint(dst, len(ticks))
		for _, pressed := range ticks {
			dst = pack.AppendUint(dst, uint32(pressed))
		}
	}
	return dst
}

func (p *parser) timing() (t Timing) {
	parts := p.Byte()
	if parts >= timingEnd {
		p.Fail("a batch's timing has the unknown parts %#x", parts)
	}
	if parts&timingSlack != 0 {
		t.Stamp = p.Uint()
		zigzag := p.UpTo(maxTimingUnits, "a slack")
		t.Slack = time.Duration(zigzag>>1^-(zigzag&1)) * time.Millisecond
	}
	if parts&timingRoundTrip != 0 {
		t.RoundTrip = time.Duration(p.UpTo(maxTimingUnits, "a round trip")) * time.Microsecond
	}
	if parts&timingPeriod != 0 {
		t.Period = time.Duration(p.UpTo(maxTimingUnits, "the length of a tick")) * time.Microsecond
	}
	if parts&timingLate != 0 {
		t.Late = p.Uint()
	}
	if parts&timingOverride != 0 {
		t.Override = &Override{p.Bool(), p.Bool(), p.buttons(), p.agentInput()}
	}
	t.WantsDrawn = parts&timingWantsDrawn != 0
	if parts&timingOwed != 0 {
		t.Owed = new(Presses)
		for i := range p.UpTo(maxOwedPresses, "a count of owed presses") {
			t.Owed[i] = p.buttons()
		}
	}
	return t
}
