package wire

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/encoding/pack"
)

// maxOwedPresses bounds the presses of one button that wait for a tick of their own.
const maxOwedPresses = 32

// Input replaces a player's AgentInput. It is numbered together with the commands and the messages.
type Input struct {
	Sequence uint64
	components.AgentInput
}

// Append appends the frame.
func (in Input) Append(dst []byte) []byte {
	return appendAgentInput(pack.AppendUint(append(dst, byte(TypeInput)), in.Sequence), in.AgentInput)
}

// ParseInput reads an Input.
func ParseInput(frame []byte) (Input, error) {
	p := newParser(frame, TypeInput)
	in := Input{p.Uint(), p.agentInput()}
	return in, p.Finish()
}

func appendAgentInput(dst []byte, in components.AgentInput) []byte {
	for _, axis := range [...]float32{in.MoveX, in.MoveY, in.Pitch, in.Yaw} {
		dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(axis))
	}
	return pack.AppendUint(pack.AppendUint(dst, uint32(in.Buttons)), uint32(in.Pressed))
}

func (p *parser) agentInput() components.AgentInput {
	in, err := CheckInput(components.AgentInput{
		MoveX: p.float32(), MoveY: p.float32(), Pitch: p.float32(), Yaw: p.float32(), Buttons: p.buttons(), Pressed: p.buttons(),
	})
	if err != nil {
		p.Fail("%v", err)
	}
	return in
}

func (p *parser) float32() float32 {
	if bits := p.Take(4); bits != nil {
		return math.Float32frombits(binary.LittleEndian.Uint32(bits))
	}
	return 0
}

func (p *parser) buttons() int32 {
	bits := p.Uint()
	if bits > math.MaxUint32 {
		p.Fail("there are only 32 buttons")
	}
	return int32(bits)
}

// CheckInput returns the input with its move cut to length 1, or an error if an axis is not finite. Cutting the
// result again changes no bit, so a client predicts with exactly the input that the room uses.
func CheckInput(in components.AgentInput) (components.AgentInput, error) {
	if sum := float64(in.MoveX) + float64(in.MoveY) + float64(in.Pitch) + float64(in.Yaw); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return components.AgentInput{}, errors.New("moveX, moveY, pitch and yaw must be finite")
	}
	for {
		x, y, cut := float64(in.MoveX), float64(in.MoveY), in
		if length := math.Sqrt(float64(x*x) + float64(y*y)); length > 1 {
			cut.MoveX, cut.MoveY = float32(x/length), float32(y/length)
		}
		if cut == in {
			return in, nil
		}
		in = cut
	}
}

// Presses holds the presses of the next tick, of the tick after it, and so on. The first 0 ends them.
type Presses [maxOwedPresses]int32

// Ticks returns how many ticks the presses take. A nil p has none.
func (p *Presses) Ticks() (n int) {
	for p != nil && n < len(p) && p[n] != 0 {
		n++
	}
	return n
}

// InputState turns changes of input into one input for each tick, in the same way on a server and on a client. Axes
// and buttons hold until the next change. Each press lasts one tick, and two presses of a button never share a tick.
type InputState struct {
	held    components.AgentInput
	presses Presses
}

// Change takes a new input. A button that goes down counts as pressed.
func (s *InputState) Change(in components.AgentInput) {
	pressed := in.Pressed | in.Buttons&^s.held.Buttons
	for i := 0; i < len(s.presses) && pressed != 0; i++ {
		s.presses[i], pressed = s.presses[i]|pressed, s.presses[i]&pressed
	}
	s.held, s.held.Pressed = in, 0
}

// HasPresses reports whether the next tick's input has a press.
func (s *InputState) HasPresses() bool { return s.presses[0] != 0 }

// Held returns the axes and the buttons, without any press.
func (s *InputState) Held() components.AgentInput { return s.held }

// Owed returns the presses that wait for their ticks, or nil. They are valid until the state changes.
func (s *InputState) Owed() *Presses {
	if !s.HasPresses() {
		return nil
	}
	return &s.presses
}

// SetOwed replaces the waiting presses with those that Owed has returned for another state.
func (s *InputState) SetOwed(owed *Presses) {
	if s.presses = (Presses{}); owed != nil {
		s.presses = *owed
	}
}

// Next returns the input of the next tick.
func (s *InputState) Next() components.AgentInput {
	in := s.held
	in.Pressed = s.presses[0]
	copy(s.presses[:], s.presses[1:])
	s.presses[len(s.presses)-1] = 0
	return in
}

// Override is the part of a player's input that its server.lua sets. The zero value overrides nothing.
type Override struct {
	Move, Look bool
	Buttons    int32                 // a bit for each button that is overridden
	Input      components.AgentInput // the values of those parts; Pressed is not used
}

// Over returns the input under, with the overridden parts replaced.
func (o Override) Over(under components.AgentInput) components.AgentInput {
	if o.Move {
		under.MoveX, under.MoveY = o.Input.MoveX, o.Input.MoveY
	}
	if o.Look {
		under.Pitch, under.Yaw = o.Input.Pitch, o.Input.Yaw
	}
	under.Buttons, under.Pressed = under.Buttons&^o.Buttons|o.Input.Buttons&o.Buttons, under.Pressed&^o.Buttons
	return under
}
