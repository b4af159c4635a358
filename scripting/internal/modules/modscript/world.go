package modscript

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// handleBytes is what an entity in a list is taken to weigh.
const handleBytes = 128

// EntityOf returns the entity that a Lua entity or agent is, or None.
func EntityOf(lv lua.LValue) ecs.Entity {
	if a := api.Held[agent](lv); a != nil {
		return a.id
	}
	return ecsbind.EntityOf(lv)
}

func (h *Half) reads(e ecs.Entity, c *ecs.Component, f *ecs.Field) bool {
	return h.config.Reads == nil || h.config.Reads(e, c, f)
}

// having returns the entities with a built-in component, which a replica may not know yet.
func (h *Half) having(L *lua.LState, c *ecs.Component) []ecs.Entity {
	if c == nil {
		return nil
	}
	return h.face.Listed(L, c)
}

// entityList leaves out those that went while a charge kept the script waiting.
func (h *Half) entityList(L *lua.LState, ids []ecs.Entity) int {
	vm.Allocate(L, len(ids)*handleBytes)
	items := make([]lua.LValue, 0, len(ids))
	for _, e := range ids {
		if h.face.Exists(e) {
			items = append(items, h.face.Entity(e))
		}
	}
	return api.Result(L, api.List(L, items))
}

func (h *Half) localPlayer(L *lua.LState) int { return api.Result(L, h.face.Entity(h.player())) }

func (h *Half) allPlayers(L *lua.LState) int {
	return h.entityList(L, h.having(L, h.builtins().player.component))
}

func (h *Half) near(L *lua.LState) int {
	center, radius := h.Point(L, "World:Near", L.Get(2)), float64(L.ToNumber(3))
	if radius < 0 || math.IsNaN(radius) {
		api.Raisef(L, "World:Near: the radius cannot be %s", vm.FormatNumber(radius))
	}
	ids := h.having(L, h.builtins().position.component)
	vm.Allocate(L, len(ids)*wordSize)
	vm.Charge(L, 2*len(ids))
	type neighbor struct {
		id       ecs.Entity
		distance float64
	}
	var found []neighbor
	for _, e := range ids {
		if at, has := h.positionOf(e); has {
			if distance := length(minus(at, center)); distance <= radius {
				found = append(found, neighbor{e, distance})
			}
		}
	}
	vm.Allocate(L, len(found)*2*wordSize)
	vm.Charge(L, len(found)*bits.Len(uint(len(found)))/2)
	slices.SortFunc(found, func(a, b neighbor) int { return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.id, b.id)) })
	ids = ids[:len(found)]
	for i, n := range found {
		ids[i] = n.id
	}
	return h.entityList(L, ids)
}
