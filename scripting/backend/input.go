package backend

import (
	"fmt"
	"math"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
)

// inputState holds the input that a seat's client has sent, and what was last passed to the room.
type inputState struct {
	clientInput components.AgentInput // its Pressed holds only the presses of this tick

	// These are the input and the aim that were last passed to the room.
	input components.AgentInput
	aim   components.Aim

	override wire.Override // what the client was last told that the script sets
}

// takeInput stores input that has come as a message. It keeps every press of the tick, even if a later message
// releases the button.
func (s *seat) takeInput(m modmsg.Input) {
	if max(math.Abs(m.Pitch), math.Abs(m.Yaw)) > math.MaxFloat32 {
		s.print("[server] input was dropped: its look rotation is too large")
		return
	}
	scale, buttons := max(math.Hypot(m.MoveX, m.MoveY), 1), int32(m.Buttons)
	s.clientInput = components.AgentInput{
		MoveX: float32(m.MoveX / scale), MoveY: float32(m.MoveY / scale), Pitch: float32(m.Pitch), Yaw: float32(m.Yaw),
		Buttons: buttons, Pressed: s.clientInput.Pressed | int32(m.Pressed) | buttons&^s.clientInput.Buttons,
	}
}

// applyInput overrides the client's input with the script's, and passes any change to the room.
func (s *seat) applyInput() {
	input, aim := s.clientInput, components.Aim{}
	var override wire.Override
	if in := s.acting(); in != nil {
		controls := &in.script.Controls
		input, aim = controls.Over(input), controls.Aim()
		controls.ClearPressed()
		override = controls.Override()
	}
	if override != s.override {
		s.supervisor.mail.SetOverride(s.player, override)
		s.override = override
	}
	scriptPresses := (input.Buttons|input.Pressed)&override.Buttons != 0
	s.supervisor.room.SetReflexAims(s.player, aim != components.Aim{} || override.Look || scriptPresses)
	s.clientInput.Pressed = 0
	// A button that the client holds also goes down when the script stops overriding it.
	input.Pressed |= input.Buttons &^ s.input.Buttons
	if input != s.input {
		s.report(s.supervisor.room.SetInput(s.player, input))
		s.input, s.input.Pressed = input, 0
	}
	if aim != s.aim {
		s.report(s.supervisor.room.SetAim(s.player, aim))
		s.aim = aim
	}
}

func (s *seat) report(err error) {
	if err != nil {
		s.print(fmt.Sprint("[server] ", err))
	}
}
