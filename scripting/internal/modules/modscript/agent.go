package modscript

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
)

// agentBytes is the memory that is charged for an agent, besides its names.
const agentBytes = 448

// An agent is the Lua object of an avatar, with the objects of its health, movement and aim.
// Out of sight, it keeps the values from when the script last listed or read it.
type agent struct {
	userdata, health, movement, aim lua.LUserData

	id      ecs.Entity
	step    uint64 // the step of the latest refresh
	visible bool

	name, nickname     string
	team               team
	position, velocity values.Vector3
	hasHealth          bool
	current, max       float64
}

func (as *agents) newAgent(e ecs.Entity) *agent {
	a := &agent{id: e}
	a.userdata = lua.LUserData{Value: a, Metatable: as.metatables["AgentView"]}
	a.health = lua.LUserData{Value: a, Metatable: as.metatables["AgentHealth"]}
	a.movement = lua.LUserData{Value: a, Metatable: as.metatables["AgentMovement"]}
	a.aim = lua.LUserData{Value: a, Metatable: as.metatables["AgentAim"]}
	return a
}

// Holds implements vm.Holder.
func (a *agent) Holds() (int, []lua.LValue) { return agentBytes + len(a.name) + len(a.nickname), nil }

// refresh copies the values of a visible agent from the world, at most once in a step.
func (as *agents) refresh(a *agent) *agent {
	if a.step == as.clock.step {
		return a
	}
	if a.step, a.visible = as.clock.step, as.isAgent(a.id); !a.visible {
		return a
	}
	b, owner := as.view.builtins(), as.view.ownerOf(a.id)
	a.name = field[string](as.view.row(a.id, &b.agent), 0, ecs.String)
	a.nickname = a.name
	if player := as.view.row(owner, &b.player); player.Valid() {
		a.nickname = field[string](player, 0, ecs.String)
	}
	a.team = as.view.teamOf(a.id, owner)
	a.position, a.velocity = as.view.row(a.id, &b.position).vector(), as.view.row(a.id, &b.velocity).vector()
	health := as.view.row(a.id, &b.health)
	a.hasHealth, a.current, a.max = health.Valid(), health.number(0), health.number(1)
	return a
}

// An agentProperty reads one property of a refreshed agent.
type agentProperty func(L *lua.LState, a *agent) lua.LValue

func (as *agents) property(name, signature string, read agentProperty, doc string) api.Member {
	run := func(L *lua.LState) int { return api.Result(L, read(L, as.refresh(api.Self[agent](L)))) }
	return api.Member{Name: name, Signature: signature, Run: run, Doc: doc}
}

// The classes below are not called Agent, Health and Aim, because those name components in editors.

func (as *agents) viewClass() api.Class {
	return api.Class{Name: "AgentView", Doc: "An avatar. Out of sight, it keeps the values that the script last saw.", Members: []api.Member{
		as.property("ID", "integer", agentID, "Its entity's id."),
		as.property("Name", "string", agentName, "The name in its Agent component."),
		as.property("Nickname", "string", agentNickname, "Its player's name, or else its own."),
		as.property("Team", "integer?", agentTeam, "Its team, or else its owner's."),
		as.property("IsVisible", "boolean", agentIsVisible, "False once it is out of sight or gone."),
		as.property("Position", "Vector3", agentPosition, "Where it is."),
		as.property("Health", "AgentHealth", agentHealth, "Its hit points."),
		as.property("Movement", "AgentMovement", agentMovement, "Its place and speed."),
		as.property("Aim", "AgentAim", agentAim, "Where it aims."),
		as.property("Entity", "Entity", as.agentEntity, "Its entity, for the game's own components."),
	}}
}

func (as *agents) partClasses() []api.Class {
	return []api.Class{
		{Name: "AgentHealth", Doc: "An agent's hit points.", Members: []api.Member{
			as.property("CurrentHealth", "integer?", currentHealth, "Nil without a Health component."),
			as.property("MaxHealth", "integer?", maxHealth, "Nil without a Health component."),
			as.property("IsAlive", "boolean", isAlive, "Whether it is in sight and has not run out of health."),
		}},
		{Name: "AgentMovement", Doc: "An agent's place and speed.", Members: []api.Member{
			as.property("Position", "Vector3", agentPosition, "Where it is."),
			as.property("Velocity", "Vector3", agentVelocity, "In units a second."),
		}},
		{Name: "AgentAim", Doc: "Where an agent aims. Only its owner can tell.", Members: []api.Member{
			as.property("Position", "Vector3", agentPosition, "Where it aims from."),
			as.property("Direction", "Vector3?", as.aimDirection, "Towards the target, or else the way that it looks. Its length is 1."),
			as.property("TargetPosition", "Vector3?", as.aimTargetPosition, "The point that it aims at."),
			as.property("Target", "AgentView?", as.aimTarget, "The agent that it aims at."),
			{Name: "SetAimTarget", Signature: "(position: table|Vector2|Vector3|Entity, target?: AgentView|Entity)", Run: as.setAimTarget, Side: api.Server,
				Doc: "Aims the player's own agent until the aim is reset. A target that leaves the view is forgotten."},
			{Name: "ResetAimTarget", Signature: "()", Run: as.resetAimTarget, Side: api.Server, Doc: "Stops aiming the player's own agent."},
		}},
	}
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

func (as *agents) agentEntity(_ *lua.LState, a *agent) lua.LValue { return as.view.Entity(a.id) }

func numberIf(given bool, n float64) lua.LValue {
	if !given {
		return lua.LNil
	}
	return lua.LNumber(n)
}
