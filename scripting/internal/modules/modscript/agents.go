package modscript

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// agentCost is the charge for listing an agent, besides its memory.
const agentCost = 8

type agents struct {
	builtins builtins
	known    ecsbind.Cache[agent]

	local     ecs.Entity
	localStep uint64 // in which local was found
}

// A team is an id, or none.
type team struct {
	id    float64
	given bool
}

// ownerOf returns None for an owner that is not seen. A player owns itself.
func (h *Half) ownerOf(e ecs.Entity) ecs.Entity {
	b := h.builtins()
	if h.row(e, &b.player).Valid() {
		return e
	}
	if owner := field[ecs.Entity](h.row(e, &b.owner), 0, ecs.Ref); h.face.Exists(owner) {
		return owner
	}
	return ecs.None
}

func (h *Half) teamOf(e, owner ecs.Entity) team {
	r := h.row(e, &h.builtins().team)
	if !r.Valid() {
		r = h.row(owner, &h.builtins().team)
	}
	return team{r.number(0), r.Valid()}
}

// localAgent returns the player's agent, the one with the lowest id of several, or
// None. It charges last, so the agent may have gone when it returns.
func (h *Half) localAgent(L *lua.LState) ecs.Entity {
	a, c := &h.agents, h.builtins().agent.component
	if a.localStep == h.steps || c == nil {
		return a.local
	}
	a.local, a.localStep = ecs.None, h.steps
	player, looked := h.player(), 0
	for _, e := range h.config.Visible(c) {
		if looked++; player != ecs.None && h.config.World.Has(e, c) && h.ownerOf(e) == player {
			a.local = e
			break
		}
	}
	vm.Charge(L, 2*looked)
	return a.local
}

// agent returns nil unless the entity is an agent in sight. It does not charge.
func (h *Half) agent(e ecs.Entity) *agent {
	if !h.isAgent(e) {
		return nil
	}
	a := h.agents.known.Find(e)
	if a == nil {
		a = h.newAgent(e)
		h.agents.known.Add(e, a)
	}
	return h.refresh(a)
}

func (h *Half) isAgent(e ecs.Entity) bool {
	c := h.builtins().agent.component
	return c != nil && h.config.World.Has(e, c) && h.face.Exists(e)
}

func (h *Half) pushAgent(L *lua.LState, e ecs.Entity) int {
	if a := h.agent(e); a != nil {
		return api.Result(L, &a.userdata)
	}
	return api.Result(L, lua.LNil)
}

func (h *Half) getLocalAgent(L *lua.LState) int {
	vm.Charge(L, agentCost)
	return h.pushAgent(L, h.localAgent(L))
}

// A relation is what an agent is to the player. They combine as bits.
type relation uint8

const (
	self relation = 1 << iota
	ally
	enemy
)

// listAgents returns the method that lists the agents in some relations.
func (h *Half) listAgents(wanted relation) lua.LGFunction {
	return func(L *lua.LState) int {
		ids := h.having(L, h.builtins().agent.component)
		vm.Allocate(L, len(ids)*agentBytes)
		vm.Charge(L, len(ids)*agentCost)
		local := h.localAgent(L)
		ours := h.localTeam(local)
		items := make([]lua.LValue, 0, len(ids))
		for _, e := range ids {
			if a := h.agent(e); a != nil && a.relation(local, ours)&wanted != 0 {
				items = append(items, &a.userdata)
			}
		}
		return api.Result(L, api.List(L, items))
	}
}

// localTeam is that of the player's agent, or the player's own while it has none.
func (h *Half) localTeam(local ecs.Entity) team {
	if !h.face.Exists(local) {
		local = ecs.None
	}
	return h.teamOf(local, h.player())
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
