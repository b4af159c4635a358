package backend

import (
	"fmt"
	"math"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
)

// steering is a seat's input on its way to the room.
type steering struct {
	client components.AgentInput // its Pressed is that of this tick

	// What the room holds.
	input components.AgentInput
	aim   components.Aim
}

// takeInput keeps every press of the tick, even one that a later message has let go.
func (s *seat) takeInput(m modmsg.Input) {
	if max(math.Abs(m.Pitch), math.Abs(m.Yaw)) > math.MaxFloat32 {
		s.print("[server] input was dropped: its look rotation is too large")
		return
	}
	scale, buttons := max(math.Hypot(m.MoveX, m.MoveY), 1), int32(m.Buttons)
	s.client = components.AgentInput{
		MoveX: float32(m.MoveX / scale), MoveY: float32(m.MoveY / scale), Pitch: float32(m.Pitch), Yaw: float32(m.Yaw),
		Buttons: buttons, Pressed: s.client.Pressed | int32(m.Pressed) | buttons&^s.client.Buttons,
	}
}

// steer lays the script's values over the client's, and tells the room what has changed.
func (s *seat) steer() {
	input, aim := s.client, components.Aim{}
	if in := s.acting(); in != nil {
		controls := &in.half.Controls
		input, aim = controls.Over(input), controls.Aim()
		controls.ClearPressed()
	}
	s.client.Pressed = 0
	input.Pressed |= input.Buttons &^ s.input.Buttons // as when a script lets go of a button that the client holds
	if input != s.input {
		s.report(s.host.room.SetInput(s.player, input))
		s.input, s.input.Pressed = input, 0
	}
	if aim != s.aim {
		s.report(s.host.room.SetAim(s.player, aim))
		s.aim = aim
	}
}

func (s *seat) report(err error) {
	if err != nil {
		s.print(fmt.Sprint("[server] ", err))
	}
}
