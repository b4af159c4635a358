package wire

// Command is a player's request. A session numbers its commands from 1, without gaps.
type Command struct {
	Sequence uint64
	Name     string
	Params   map[string]any // plain values
}

// Append appends the frame.
func (c Command) Append(dst []byte) []byte {
	return appendValue(appendText(appendUint(append(dst, byte(TypeCommand)), c.Sequence), c.Name), c.Params)
}

// ParseCommand reads a Command.
func ParseCommand(frame []byte) (Command, error) {
	p := newParser(frame, TypeCommand)
	c := Command{Sequence: p.uint(), Name: p.text()}
	var isNamed bool
	if c.Params, isNamed = p.value(0).(map[string]any); !isNamed {
		p.fail("the parameters of a command are not a map with string keys")
	}
	return c, p.finish()
}

// Ack says that the client has dealt with every frame up to a tick.
type Ack struct{ Tick uint64 }

// Append appends the frame.
func (a Ack) Append(dst []byte) []byte { return appendUint(append(dst, byte(TypeAck)), a.Tick) }

// ParseAck reads an Ack.
func ParseAck(frame []byte) (Ack, error) {
	p := newParser(frame, TypeAck)
	a := Ack{p.uint()}
	return a, p.finish()
}
