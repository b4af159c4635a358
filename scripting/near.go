package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func (i *Instance) near(L *lua.LState) int {
	center, radius := i.center(L, L.Get(2)), ecsbind.ReadRadius(L)
	vm.Charge(L, queueCost)
	i.nearby = i.sim.AppendNear(i.nearby[:0], center, float32(radius))
	return api.Result(L, i.world.Sequence(L, i.nearby))
}

// center reads an entity's Position, or a point. An empty table is the origin, as it is in Spawn.
func (i *Instance) center(L *lua.LState, lv lua.LValue) components.Position {
	if e := ecsbind.EntityOf(lv); e != ecs.None {
		at := i.sim.Builtins().Position.Get(e)
		if at == nil {
			api.Raisef(L, "World:Near: entity %d has no Position", e)
		}
		return *at
	}
	if table, isTable := lv.(*lua.LTable); isTable {
		if firstKey, _ := table.Next(lua.LNil); firstKey == lua.LNil {
			return components.Position{}
		}
	}
	at := ecsbind.ReadPoint(L, "World:Near", lv)
	return components.Position{X: float32(at.X), Y: float32(at.Y), Z: float32(at.Z)}
}
