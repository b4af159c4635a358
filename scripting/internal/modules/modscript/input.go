package modscript

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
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
		run := func(L *lua.LState) int { return number(L, float64(i)) }
		class.Members = append(class.Members, api.Member{Name: name, Signature: "integer", Run: run})
	}
	return class
}

// input is the player's input as this half has it.
func (h *Half) input(L *lua.LState) components.AgentInput {
	if h.config.Input != nil {
		return h.config.Controls.Over(h.config.Input())
	}
	var r row
	if e := h.localAgent(L); h.face.Exists(e) {
		r = h.row(e, &h.builtins().input)
	}
	return h.config.Controls.Over(components.AgentInput{
		MoveX: float32(r.number(0)), MoveY: float32(r.number(1)), Pitch: float32(r.number(2)), Yaw: float32(r.number(3)),
		Buttons: int32(r.number(4)), Pressed: int32(r.number(5)),
	})
}

func pushVector2(L *lua.LState, x, y float32) int {
	return api.Result(L, values.New(L, values.Vector2{X: float64(x), Y: float64(y)}))
}

func (h *Half) getMove(L *lua.LState) int {
	input := h.input(L)
	return pushVector2(L, input.MoveX, input.MoveY)
}

func (h *Half) getLook(L *lua.LState) int {
	input := h.input(L)
	return pushVector2(L, input.Pitch, input.Yaw)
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
	checkFinite(L, method, v.X, v.Y)
	return v.X, v.Y
}

func (h *Half) setMove(L *lua.LState) int {
	h.config.Controls.setMove(checkPair(L, "AgentInput:SetMoveDirection"))
	return 0
}

func (h *Half) setLook(L *lua.LState) int {
	h.config.Controls.setLook(checkPair(L, "AgentInput:SetLookRotation"))
	return 0
}

func checkButton(L *lua.LState) (bit int32) {
	n := float64(L.ToNumber(2))
	if n < 0 || n >= buttonCount || n != math.Trunc(n) {
		api.Raisef(L, "a button is an EInputButton or a whole number from 0 to %d, not %s", buttonCount-1, vm.FormatNumber(n))
	}
	return 1 << int(n)
}

func (h *Half) isButtonDown(L *lua.LState) int {
	return api.Result(L, lua.LBool(checkButton(L)&h.input(L).Buttons != 0))
}

func (h *Half) isJustPressed(L *lua.LState) int {
	return api.Result(L, lua.LBool(checkButton(L)&h.input(L).Pressed != 0))
}

func (h *Half) setButton(L *lua.LState) int {
	h.config.Controls.setButton(checkButton(L), L.ToBool(3))
	return 0
}

func (h *Half) release(*lua.LState) int {
	h.config.Controls.Release()
	return 0
}
