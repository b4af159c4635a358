package modscript

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/spacebind"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

const buttonCount = 32

var buttonNames = []string{
	"Jump", "Crouch", "Walk", "Fire", "AlternateFire", "Reload", "PrimaryWeapon", "SecondaryWeapon", "Knife",
	"BridgeCharge", "CycleGrenade", "FragGrenade", "Incendiary", "Sonar", "EmpGrenade", "PowerShell", "DropItem", "Interact",
}

func buttonClass() api.Class {
	class := api.Class{Name: "EInputButton", Doc: "Numbers for buttons. Any number below 32 works.", Global: true}
	for i, name := range buttonNames {
		run := func(L *lua.LState) int { return api.Number(L, i) }
		class.Members = append(class.Members, api.Member{Name: name, Signature: "integer", Run: run})
	}
	return class
}

// input lets a script read its player's input, and override that through its controls.
type input struct {
	controls *Controls
	base     func() components.AgentInput
}

func (in *input) class() api.Class {
	const asks = "(button: integer): boolean"
	return api.Class{Name: "AgentInput", Doc: "What the player asks of its agent. What server.lua sets lies over what main.lua sets.", Global: true, Members: []api.Member{
		{Name: "GetMoveDirection", Signature: "(): Vector2", Run: in.getMove, Doc: "The way to move."},
		{Name: "SetMoveDirection", Signature: "(direction: Vector2|number, y?: number)", Run: in.setMove, Doc: "Sets the way to move, cut to length 1."},
		{Name: "GetLookRotation", Signature: "(): Vector2", Run: in.getLook, Doc: "The pitch as x and the yaw as y, in degrees."},
		{Name: "SetLookRotation", Signature: "(pitch: Vector2|number, yaw?: number)", Run: in.setLook, Doc: "Sets the pitch and the yaw, in degrees."},
		{Name: "IsButtonDown", Signature: asks, Run: in.isButtonDown, Doc: "Whether a button is held."},
		{Name: "IsJustPressed", Signature: asks, Run: in.isJustPressed, Doc: "Whether a button has just gone down."},
		{Name: "SetButtonState", Signature: "(button: integer, down: boolean)", Run: in.setButton, Doc: "Holds a button down, or up."},
		{Name: "Release", Signature: "()", Run: in.release, Doc: "Takes back all input that this half has set."},
	}}
}

func (in *input) current() components.AgentInput { return in.controls.Over(in.base()) }

func pushVector2(L *lua.LState, x, y float32) int {
	return api.Result(L, values.New(L, values.Vector2{X: float64(x), Y: float64(y)}))
}

func (in *input) getMove(L *lua.LState) int {
	now := in.current()
	return pushVector2(L, now.MoveX, now.MoveY)
}

func (in *input) getLook(L *lua.LState) int {
	now := in.current()
	return pushVector2(L, now.Pitch, now.Yaw)
}

// checkPair reads a Vector2, or two numbers.
func checkPair(L *lua.LState, method string) (x, y float64) {
	v, isVector := values.As[values.Vector2](L.Get(2))
	if !isVector {
		if L.Get(2).Type() != lua.LTNumber || L.Get(3).Type() != lua.LTNumber {
			api.Raisef(L, "%s takes a Vector2 or two numbers, got %s", method, api.TypeName(L.Get(2)))
		}
		v = values.Vector2{X: float64(L.ToNumber(2)), Y: float64(L.ToNumber(3))}
	}
	spacebind.CheckFinite(L, method, v.X, v.Y)
	return v.X, v.Y
}

func (in *input) setMove(L *lua.LState) int {
	x, y := checkPair(L, "AgentInput:SetMoveDirection")
	c, scale := in.controls, max(math.Hypot(x, y), 1)
	c.move, c.input.MoveX, c.input.MoveY = true, float32(x/scale), float32(y/scale)
	return 0
}

func (in *input) setLook(L *lua.LState) int {
	pitch, yaw := checkPair(L, "AgentInput:SetLookRotation")
	in.controls.look, in.controls.input.Pitch, in.controls.input.Yaw = true, float32(pitch), float32(yaw)
	return 0
}

func checkButton(L *lua.LState) (bit int32) {
	n := float64(L.ToNumber(2))
	if n < 0 || n >= buttonCount || n != math.Trunc(n) {
		api.Raisef(L, "a button is an EInputButton or a whole number from 0 to %d, not %s", buttonCount-1, vm.FormatNumber(n))
	}
	return 1 << int(n)
}

func (in *input) isButtonDown(L *lua.LState) int {
	return api.Result(L, lua.LBool(checkButton(L)&in.current().Buttons != 0))
}

func (in *input) isJustPressed(L *lua.LState) int {
	return api.Result(L, lua.LBool(checkButton(L)&in.current().Pressed != 0))
}

func (in *input) setButton(L *lua.LState) int {
	c, bit := in.controls, checkButton(L)
	c.buttons |= bit
	if L.ToBool(3) {
		c.input.Pressed |= bit &^ c.input.Buttons
		c.input.Buttons |= bit
	} else {
		c.input.Buttons &^= bit
	}
	return 0
}

func (in *input) release(*lua.LState) int {
	*in.controls = Controls{aim: in.controls.aim}
	return 0
}
