package wire

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
)

// Effect tells a client that a predicted rule has spawned an object or sent a notification on its player's behalf,
// so that the client can pair it with the one that it has predicted. It needs FeaturePrediction.
type Effect struct {
	Rule         string
	Age          uint64     // how many ticks before the frame's tick the rule ran
	Command      uint64     // the sequence number, if the rule is a command
	By           ecs.Entity // the object that the rule ran for, or None
	Spawned      ecs.Entity
	Notification uint64 // if Spawned is None, the place among the frame's notifications
}

func appendEffects(dst []byte, effects []Effect) []byte {
	dst = pack.AppendUint(dst, len(effects))
	for _, e := range effects {
		dst = pack.AppendUint(pack.AppendUint(pack.AppendText(dst, e.Rule), e.Age), e.Command)
		if dst = pack.AppendUint(pack.AppendUint(dst, e.By), e.Spawned); e.Spawned == ecs.None {
			dst = pack.AppendUint(dst, e.Notification)
		}
	}
	return dst
}

func parseEffects(p *parser, notifications int) (effects []Effect) {
	for range p.Items {
		e := Effect{Rule: p.Text(), Age: p.Uint(), Command: p.Uint(), By: ecs.Entity(p.Uint()), Spawned: ecs.Entity(p.Uint())}
		if e.Spawned == ecs.None {
			if e.Notification = p.Uint(); e.Notification >= uint64(notifications) {
				p.Fail("an effect names notification %d of %d", e.Notification, notifications)
				return nil
			}
		}
		effects = append(effects, e)
	}
	return effects
}

// TypeCorrections is the frame in which a client reports Corrections.
const TypeCorrections Type = 25

// MaxMistakeBytes limits Corrections.Mistake.
const MaxMistakeBytes = 200

// Corrections is a client's report of the ticks that it has predicted wrongly. It needs FeaturePrediction.
type Corrections struct {
	Count   uint64 // since the last report
	Mistake string // what was wrong in the first of those ticks
}

// Append appends the frame.
func (c Corrections) Append(dst []byte) []byte {
	return pack.AppendText(pack.AppendUint(append(dst, byte(TypeCorrections)), c.Count), c.Mistake)
}

// ParseCorrections reads a frame of the type TypeCorrections.
func ParseCorrections(frame []byte) (Corrections, error) {
	p := newParser(frame, TypeCorrections)
	c := Corrections{p.Uint(), p.Text()}
	if len(c.Mistake) > MaxMistakeBytes {
		p.Fail("a report of corrections has %d bytes of text; the limit is %d", len(c.Mistake), MaxMistakeBytes)
	}
	return c, p.Finish()
}
