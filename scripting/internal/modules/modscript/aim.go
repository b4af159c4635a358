package modscript

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// aimOf returns where an agent aims. active is false if the player may not read the agent's aim. A server.lua
// immediately reads back the aim that it has set, although the Aim component changes only after the script's
// step.
func (as *agents) aimOf(L *lua.LState, a *agent) (at values.Vector3, target ecs.Entity, active bool) {
	if as.side == api.Server && as.localAgent(L) == a.id {
		aim := as.controls.aim
		return values.Vector3{X: float64(aim.X), Y: float64(aim.Y), Z: float64(aim.Z)}, aim.Target, aim.Active
	}
	if !as.refresh(a).visible {
		return at, ecs.None, false
	}
	aim := as.view.row(a.id, &as.view.builtins().aim)
	return aim.vector(), field[ecs.Entity](aim, 4, ecs.Ref), field[bool](aim, 3, ecs.Bool)
}

func (as *agents) aimTargetPosition(L *lua.LState, a *agent) lua.LValue {
	if at, _, active := as.aimOf(L, a); active {
		return values.New(L, at)
	}
	return lua.LNil
}

func (as *agents) aimTarget(L *lua.LState, a *agent) lua.LValue {
	_, e, active := as.aimOf(L, a)
	if target := as.agent(e); active && target != nil {
		return &target.userdata
	}
	return lua.LNil
}

func (as *agents) aimDirection(L *lua.LState, a *agent) lua.LValue {
	at, _, active := as.aimOf(L, a)
	from := as.refresh(a).position
	way := values.Vector3{X: at.X - from.X, Y: at.Y - from.Y, Z: at.Z - from.Z}
	if n := math.Sqrt(way.X*way.X + way.Y*way.Y + way.Z*way.Z); active && n > 0 {
		return values.New(L, values.Vector3{X: way.X / n, Y: way.Y / n, Z: way.Z / n})
	}
	if !a.visible {
		return lua.LNil
	}
	input := as.view.row(a.id, &as.view.builtins().input)
	if !input.Valid() {
		return lua.LNil
	}
	sinPitch, cosPitch := math.Sincos(input.number(2) * math.Pi / 180)
	sinYaw, cosYaw := math.Sincos(input.number(3) * math.Pi / 180)
	return values.New(L, values.Vector3{X: cosPitch * sinYaw, Y: -sinPitch, Z: cosPitch * cosYaw})
}

func (as *agents) mustOwn(L *lua.LState, method string) {
	vm.Charge(L, agentCost)
	if api.Self[agent](L).id != as.localAgent(L) {
		api.Raisef(L, "%s works only on your own agent, from Agents:GetLocalAgent()", method)
	}
}

func (as *agents) setAimTarget(L *lua.LState) int {
	const method = "Aim:SetAimTarget"
	as.mustOwn(L, method)
	at, target := as.view.questions.ReadPosition(L, method, L.Get(2)), entityOf(L.Get(3))
	if target == ecs.None && L.Get(3) != lua.LNil {
		api.Raisef(L, "%s: the target must be an agent or an entity, got %s", method, api.TypeName(L.Get(3)))
	}
	as.controls.aim = components.Aim{Active: true, X: float32(at.X), Y: float32(at.Y), Z: float32(at.Z), Target: target}
	as.controls.keepTargetIf(as.view.Exists)
	return 0
}

func (as *agents) resetAimTarget(L *lua.LState) int {
	as.mustOwn(L, "Aim:ResetAimTarget")
	as.controls.aim = components.Aim{}
	return 0
}
