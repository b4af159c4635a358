package modscript

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// agentCost is the charge, in instructions, for listing an agent.
const agentCost = 8

// agents shows a script the visible entities that have an Agent component.
type agents struct {
	view       *view
	controls   *Controls
	side       api.Side
	clock      *clock
	metatables map[string]*lua.LTable // by class

	known     ecsbind.Cache[agent]
	local     ecs.Entity // the player's own agent
	localStep uint64     // the step in which local was found
}

func (as *agents) class() api.Class {
	const list, one = "(): AgentView[]", "(): AgentView?"
	return api.Class{Name: "Agents", Doc: "The avatars that the player sees, in order of id.", Global: true, Members: []api.Member{
		{Name: "GetAll", Signature: list, Run: as.listAgents(self | ally | enemy), Doc: "All agents in sight, with the player's own."},
		{Name: "GetAllies", Signature: list, Run: as.listAgents(ally), Doc: "The other agents of the player's team."},
		{Name: "GetEnemies", Signature: list, Run: as.listAgents(enemy), Doc: "The agents outside the player's team; without a team, all others."},
		{Name: "GetLocalAgent", Signature: one, Run: as.getLocalAgent, Doc: "The agent that the player owns, or nil."},
		{Name: "GetLocalOrSpectatedAgent", Signature: one, Run: as.getLocalAgent, Doc: "The same as GetLocalAgent."},
	}}
}

// localAgent returns the player's agent with the lowest id, or None. Charging for the search may suspend the
// script, so the agent may have vanished by the time localAgent returns.
func (as *agents) localAgent(L *lua.LState) ecs.Entity {
	c := as.view.builtins().agent.component
	if as.localStep == as.clock.step || c == nil {
		return as.local
	}
	as.local, as.localStep = ecs.None, as.clock.step
	player, looked := as.view.player(), 0
	for _, e := range as.view.visible(c) {
		if looked++; player != ecs.None && as.view.source.Has(e, c) && as.view.ownerOf(e) == player {
			as.local = e
			break
		}
	}
	vm.Charge(L, 2*looked)
	return as.local
}

// agent returns an entity's refreshed agent, or nil unless the entity is a visible agent. It does not charge the
// script's budget.
func (as *agents) agent(e ecs.Entity) *agent {
	if !as.isAgent(e) {
		return nil
	}
	a := as.known.Find(e)
	if a == nil {
		a = as.newAgent(e)
		as.known.Add(e, a)
	}
	return as.refresh(a)
}

func (as *agents) isAgent(e ecs.Entity) bool {
	c := as.view.builtins().agent.component
	return c != nil && as.view.source.Has(e, c) && as.view.Exists(e)
}

func (as *agents) getLocalAgent(L *lua.LState) int {
	vm.Charge(L, agentCost)
	if a := as.agent(as.localAgent(L)); a != nil {
		return api.Result(L, &a.userdata)
	}
	return api.Result(L, lua.LNil)
}

// A relation says whether an agent is the player's own, an ally or an enemy. Relations are bit flags.
type relation uint8

const (
	self relation = 1 << iota
	ally
	enemy
)

// listAgents returns the method that lists the agents with one of the wanted relations to the player.
func (as *agents) listAgents(wanted relation) lua.LGFunction {
	return func(L *lua.LState) int {
		ids := as.view.having(L, as.view.builtins().agent.component)
		vm.Allocate(L, len(ids)*agentBytes)
		vm.Charge(L, len(ids)*agentCost)
		local := as.localAgent(L)
		ours := as.localTeam(local)
		items := make([]lua.LValue, 0, len(ids))
		for _, e := range ids {
			if a := as.agent(e); a != nil && a.relation(local, ours)&wanted != 0 {
				items = append(items, &a.userdata)
			}
		}
		return api.Result(L, api.List(L, items))
	}
}

// localTeam returns the team of the player's agent, or the player's own team if there is no agent.
func (as *agents) localTeam(local ecs.Entity) team {
	if !as.view.Exists(local) {
		local = ecs.None
	}
	return as.view.teamOf(local, as.view.player())
}

func (a *agent) relation(local ecs.Entity, ours team) relation {
	switch {
	case a.id == local:
		return self
	case ours.given && a.team == ours:
		return ally
	}
	return enemy
}
