package wire

import (
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// Command is a player's request. A session numbers its commands from 1, without gaps.
type Command struct {
	Sequence uint64
	Name     string
	Params   map[string]any // see package payload for the types
}

// Append appends the frame.
func (c Command) Append(dst []byte) []byte {
	return payload.Append(pack.AppendText(pack.AppendUint(append(dst, byte(TypeCommand)), c.Sequence), c.Name), c.Params)
}

// SequenceOf returns the sequence number of a well-formed Command, Input or Message frame.
func SequenceOf(frame []byte) uint64 {
	p := newParser(frame, TypeOf(frame))
	return p.Uint()
}

// ParseCommand reads a Command.
func ParseCommand(frame []byte) (Command, error) {
	p := newParser(frame, TypeCommand)
	c := Command{Sequence: p.Uint(), Name: p.Text()}
	var isNamed bool
	if c.Params, isNamed = payload.Read(&p.Reader).(map[string]any); !isNamed {
		p.Fail("the parameters of a command are not a map with string keys")
	}
	return c, p.Finish()
}

// Ack says that the client has dealt with every frame up to a tick.
type Ack struct{ Tick uint64 }

// Append appends the frame.
func (a Ack) Append(dst []byte) []byte { return pack.AppendUint(append(dst, byte(TypeAck)), a.Tick) }

// ParseAck reads an Ack.
func ParseAck(frame []byte) (Ack, error) {
	p := newParser(frame, TypeAck)
	a := Ack{p.Uint()}
	return a, p.Finish()
}
