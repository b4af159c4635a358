package modscript

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// agentBytes is what an agent weighs, but for its names.
const agentBytes = 448

// An agent is an entity's view inside Lua, with its three parts. Out of sight, it
// keeps what it showed when the script last listed or read it.
type agent struct {
	userdata, health, movement, aim lua.LUserData

	id      ecs.Entity
	step    uint64 // of the latest refresh
	visible bool

	name, nickname     string
	team               team
	position, velocity values.Vector3
	hasHealth          bool
	current, max       float64
}

func (h *Half) newAgent(e ecs.Entity) *agent {
	a := &agent{id: e}
	a.userdata = lua.LUserData{Value: a, Metatable: h.metas.agent}
	a.health = lua.LUserData{Value: a, Metatable: h.metas.health}
	a.movement = lua.LUserData{Value: a, Metatable: h.metas.movement}
	a.aim = lua.LUserData{Value: a, Metatable: h.metas.aim}
	return a
}

// Holds makes an agent a vm.Holder.
func (a *agent) Holds() (int, []lua.LValue) { return agentBytes + len(a.name) + len(a.nickname), nil }

func (h *Half) refresh(a *agent) *agent {
	if a.step == h.steps {
		return a
	}
	if a.step, a.visible = h.steps, h.isAgent(a.id); !a.visible {
		return a
	}
	b, owner := h.builtins(), h.ownerOf(a.id)
	a.name = field[string](h.row(a.id, &b.agent), 0, ecs.String)
	a.nickname = a.name
	if player := h.row(owner, &b.player); player.Valid() {
		a.nickname = field[string](player, 0, ecs.String)
	}
	a.team = h.teamOf(a.id, owner)
	a.position, a.velocity = h.row(a.id, &b.position).vector(), h.row(a.id, &b.velocity).vector()
	health := h.row(a.id, &b.health)
	a.hasHealth, a.current, a.max = health.Valid(), health.number(0), health.number(1)
	return a
}

// An agentProperty reads a fresh agent.
type agentProperty func(L *lua.LState, a *agent) lua.LValue

func (h *Half) ofAgent(read agentProperty) lua.LGFunction {
	return func(L *lua.LState) int { return api.Result(L, read(L, h.refresh(api.Self[agent](L)))) }
}

func agentID(_ *lua.LState, a *agent) lua.LValue        { return lua.LNumber(a.id) }
func agentName(_ *lua.LState, a *agent) lua.LValue      { return lua.LString(a.name) }
func agentNickname(_ *lua.LState, a *agent) lua.LValue  { return lua.LString(a.nickname) }
func agentTeam(_ *lua.LState, a *agent) lua.LValue      { return numberIf(a.team.given, a.team.id) }
func agentIsVisible(_ *lua.LState, a *agent) lua.LValue { return lua.LBool(a.visible) }
func agentPosition(L *lua.LState, a *agent) lua.LValue  { return values.New(L, a.position) }
func agentVelocity(L *lua.LState, a *agent) lua.LValue  { return values.New(L, a.velocity) }
func agentHealth(_ *lua.LState, a *agent) lua.LValue    { return &a.health }
func agentMovement(_ *lua.LState, a *agent) lua.LValue  { return &a.movement }
func agentAim(_ *lua.LState, a *agent) lua.LValue       { return &a.aim }
func currentHealth(_ *lua.LState, a *agent) lua.LValue  { return numberIf(a.hasHealth, a.current) }
func maxHealth(_ *lua.LState, a *agent) lua.LValue      { return numberIf(a.hasHealth, a.max) }

func isAlive(_ *lua.LState, a *agent) lua.LValue {
	return lua.LBool(a.visible && (!a.hasHealth || a.current > 0))
}

func (h *Half) agentEntity(_ *lua.LState, a *agent) lua.LValue { return h.face.Entity(a.id) }

func numberIf(given bool, n float64) lua.LValue {
	if !given {
		return lua.LNil
	}
	return lua.LNumber(n)
}

// aimOf is inactive where the player may not read it. The server half reads its own
// aim back at once, although the component follows only after the step.
func (h *Half) aimOf(L *lua.LState, a *agent) (at values.Vector3, target ecs.Entity, active bool) {
	if h.config.Side == api.Server && h.localAgent(L) == a.id {
		aim := h.config.Controls.aim
		return values.Vector3{X: float64(aim.X), Y: float64(aim.Y), Z: float64(aim.Z)}, aim.Target, aim.Active
	}
	if !h.refresh(a).visible {
		return at, ecs.None, false
	}
	aim := h.row(a.id, &h.builtins().aim)
	return aim.vector(), field[ecs.Entity](aim, 4, ecs.Ref), field[bool](aim, 3, ecs.Bool)
}

func (h *Half) aimTargetPosition(L *lua.LState, a *agent) lua.LValue {
	if at, _, active := h.aimOf(L, a); active {
		return values.New(L, at)
	}
	return lua.LNil
}

func (h *Half) aimTarget(L *lua.LState, a *agent) lua.LValue {
	_, e, active := h.aimOf(L, a)
	if target := h.agent(e); active && target != nil {
		return &target.userdata
	}
	return lua.LNil
}

func (h *Half) aimDirection(L *lua.LState, a *agent) lua.LValue {
	at, _, active := h.aimOf(L, a)
	if way := minus(at, h.refresh(a).position); active && length(way) > 0 {
		n := length(way)
		return values.New(L, values.Vector3{X: way.X / n, Y: way.Y / n, Z: way.Z / n})
	}
	if !a.visible {
		return lua.LNil
	}
	input := h.row(a.id, &h.builtins().input)
	if !input.Valid() {
		return lua.LNil
	}
	sinPitch, cosPitch := math.Sincos(input.number(2) * math.Pi / 180)
	sinYaw, cosYaw := math.Sincos(input.number(3) * math.Pi / 180)
	return values.New(L, values.Vector3{X: cosPitch * sinYaw, Y: -sinPitch, Z: cosPitch * cosYaw})
}

func (h *Half) mustOwn(L *lua.LState, method string) {
	vm.Charge(L, agentCost)
	if api.Self[agent](L).id != h.localAgent(L) {
		api.Raisef(L, "%s works only on your own agent, from Agents:GetLocalAgent()", method)
	}
}

func (h *Half) setAimTarget(L *lua.LState) int {
	const method = "Aim:SetAimTarget"
	h.mustOwn(L, method)
	at, target := h.Point(L, method, L.Get(2)), EntityOf(L.Get(3))
	if target == ecs.None && L.Get(3) != lua.LNil {
		api.Raisef(L, "%s: the target must be an agent or an entity, got %s", method, api.TypeName(L.Get(3)))
	}
	h.config.Controls.aimAt(at, target)
	h.config.Controls.keepTargetIf(h.face.Exists)
	return 0
}

func (h *Half) resetAimTarget(L *lua.LState) int {
	h.mustOwn(L, "Aim:ResetAimTarget")
	h.config.Controls.resetAim()
	return 0
}
