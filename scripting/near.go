package scripting

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func (i *Instance) near(L *lua.LState) int {
	at, radius := i.point(L, L.Get(2)), float64(L.ToNumber(3))
	if radius < 0 || math.IsNaN(radius) {
		api.Raisef(L, "World:Near: the radius cannot be %s", vm.FormatNumber(radius))
	}
	vm.Charge(L, queueCost)
	i.nearby = i.sim.AppendNear(i.nearby[:0], at, float32(radius))
	return api.Result(L, i.world.Sequence(L, i.nearby))
}

// point reads an entity's Position, or anything with an x, a y or a z.
func (i *Instance) point(L *lua.LState, lv lua.LValue) components.Position {
	if e := ecsbind.EntityOf(lv); e != ecs.None {
		at := i.sim.Builtins().Position.Get(e)
		if at == nil {
			api.Raisef(L, "World:Near: entity %d has no Position", e)
		}
		return *at
	}
	fields, err := i.world.Fields(L, lv)
	if err != nil {
		api.Raisef(L, "World:Near: the position: %w", err)
	}
	if len(fields) > 0 && fields["x"] == nil && fields["y"] == nil && fields["z"] == nil {
		api.Raisef(L, "World:Near: the position has no x, y or z")
	}
	axis := func(name string) float32 {
		n, isNumber := fields[name].(float64)
		if !isNumber && fields[name] != nil {
			api.Raisef(L, "World:Near: the position's %s must be a number", name)
		}
		return float32(n)
	}
	return components.Position{X: axis("x"), Y: axis("y"), Z: axis("z")}
}
