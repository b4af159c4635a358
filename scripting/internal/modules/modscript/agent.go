package modscript

import (
	"github.com/mazznoer/csscolorparser"
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// agentBytes is the memory that is charged for an agent, besides its names.
const agentBytes = 464

// colorWork is the charge, in instructions, for parsing a color.
const colorWork = 10

// An agent is the Lua object of an avatar, with the objects of its health, movement and aim. While the player
// cannot see the avatar, the agent keeps the values from when the script last listed or read the agent.
type agent struct {
	userdata, health, movement, aim lua.LUserData

	id      ecs.Entity
	step    uint64 // the step of the latest refresh
	visible bool

	name, nickname     string
	color              string // as in CSS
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
func (a *agent) Holds() (int, []lua.LValue) {
	return agentBytes + len(a.name) + len(a.nickname) + len(a.color), nil
}

// refresh copies the values of a visible agent from the world, at most once in a tick or frame.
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
	a.color = field[string](as.view.row(a.id, &b.shape), 0, ecs.String)
	a.team = as.view.teamOf(a.id, owner)
	a.position, a.velocity = as.view.row(a.id, &b.position).vector(), as.view.row(a.id, &b.velocity).vector()
	health := as.view.row(a.id, &b.health)
	a.hasHealth, a.current, a.max = health.Valid(), health.number(0), health.number(1)
	return a
}

// property returns a member that refreshes an agent and then reads it.
func (as *agents) property(name, signature, doc string, read func(*lua.LState, *agent) lua.LValue) api.Member {
	run := func(L *lua.LState) int { return api.Result(L, read(L, as.refresh(api.Self[agent](L)))) }
	return api.Member{Name: name, Signature: signature, Run: run, Doc: doc}
}

// The classes below are not called Agent, Health and Aim, because the definitions for editors already use those
// names for components.

func (as *agents) viewClass() api.Class {
	return api.Class{Name: "AgentView", Doc: "An avatar. Out of sight, it keeps the values that the script last saw.", Members: []api.Member{
		as.property("ID", "integer", "Its entity's id.", func(_ *lua.LState, a *agent) lua.LValue { return lua.LNumber(a.id) }),
		as.property("Name", "string", "The name in its Agent component.", func(_ *lua.LState, a *agent) lua.LValue { return lua.LString(a.name) }),
		as.property("Nickname", "string", "Its player's name, or else its own.", func(_ *lua.LState, a *agent) lua.LValue { return lua.LString(a.nickname) }),
		as.property("Team", "integer?", "Its team, or else its owner's.", func(_ *lua.LState, a *agent) lua.LValue { return numberIf(a.team.given, a.team.id) }),
		as.property("Color", "Color", "The color of its Shape, or else white.", agentColor),
		as.property("IsVisible", "boolean", "False once it is out of sight or gone.", func(_ *lua.LState, a *agent) lua.LValue { return lua.LBool(a.visible) }),
		as.property("Position", "Vector3", "Where it is.", agentPosition),
		as.property("Health", "AgentHealth", "Its hit points.", func(_ *lua.LState, a *agent) lua.LValue { return &a.health }),
		as.property("Movement", "AgentMovement", "Its place and speed.", func(_ *lua.LState, a *agent) lua.LValue { return &a.movement }),
		as.property("Aim", "AgentAim", "Where it aims.", func(_ *lua.LState, a *agent) lua.LValue { return &a.aim }),
		as.property("Entity", "Entity", "Its entity, for the game's own components.", func(_ *lua.LState, a *agent) lua.LValue { return as.view.Entity(a.id) }),
	}}
}

func (as *agents) partClasses() []api.Class {
	return []api.Class{
		{Name: "AgentHealth", Doc: "An agent's hit points.", Members: []api.Member{
			as.property("CurrentHealth", "integer?", "Nil without a Health component.", func(_ *lua.LState, a *agent) lua.LValue { return numberIf(a.hasHealth, a.current) }),
			as.property("MaxHealth", "integer?", "Nil without a Health component.", func(_ *lua.LState, a *agent) lua.LValue { return numberIf(a.hasHealth, a.max) }),
			as.property("IsAlive", "boolean", "Whether it is in sight and has not run out of health.", func(_ *lua.LState, a *agent) lua.LValue {
				return lua.LBool(a.visible && (!a.hasHealth || a.current > 0))
			}),
		}},
		{Name: "AgentMovement", Doc: "An agent's place and speed.", Members: []api.Member{
			as.property("Position", "Vector3", "Where it is.", agentPosition),
			as.property("Velocity", "Vector3", "In units a second.", func(L *lua.LState, a *agent) lua.LValue { return values.New(L, a.velocity) }),
		}},
		{Name: "AgentAim", Doc: "Where an agent aims. Only its owner can tell.", Members: []api.Member{
			as.property("Position", "Vector3", "Where it aims from.", agentPosition),
			as.property("Direction", "Vector3?", "Towards the target, or else the way that it looks. Its length is 1.", as.aimDirection),
			as.property("TargetPosition", "Vector3?", "The point that it aims at.", as.aimTargetPosition),
			as.property("Target", "AgentView?", "The agent that it aims at.", as.aimTarget),
			{Name: "SetAimTarget", Signature: "(position: table|Vector2|Vector3|Entity, target?: AgentView|Entity)", Run: as.setAimTarget, Side: api.Server,
				Doc: "Aims the player's own agent until the aim is reset. A target that leaves the view is forgotten."},
			{Name: "ResetAimTarget", Signature: "()", Run: as.resetAimTarget, Side: api.Server, Doc: "Stops aiming the player's own agent."},
		}},
	}
}

func agentPosition(L *lua.LState, a *agent) lua.LValue { return values.New(L, a.position) }

func agentColor(L *lua.LState, a *agent) lua.LValue {
	vm.Charge(L, colorWork+len(a.color))
	c, err := csscolorparser.Parse(a.color)
	if err != nil {
		return values.New(L, values.Color{R: 1, G: 1, B: 1, A: 1})
	}
	return values.New(L, values.Color{R: c.R, G: c.G, B: c.B, A: c.A})
}

func numberIf(given bool, n float64) lua.LValue {
	if !given {
		return lua.LNil
	}
	return lua.LNumber(n)
}
