package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/paths"
)

// wholeWorld is the spacebind.Source of a game's scripts, which see everything. They share the simulation's index
// with Go, and are not charged for its upkeep.
type wholeWorld struct{ scripts *Instance }

func (w wholeWorld) Places() (*space.Places, int) { return w.scripts.sim.Index().Places(), 0 }

func (w wholeWorld) Obstacles() (*space.Obstacles, int) { return w.scripts.sim.Index().Obstacles(), 0 }

func (w wholeWorld) Paths() (*paths.Finder, int) { return w.scripts.sim.Navigator().Finder(), 0 }

func (wholeWorld) EntityOf(lv lua.LValue) ecs.Entity { return ecsbind.EntityOf(lv) }

func (w wholeWorld) PositionOf(e ecs.Entity) (values.Vector3, bool) {
	at := w.scripts.sim.Builtins().Position.Peek(e)
	if at == nil {
		return values.Vector3{}, false
	}
	return values.Vector3{X: float64(at.X), Y: float64(at.Y), Z: float64(at.Z)}, true
}

func (w wholeWorld) PushEntities(L *lua.LState, entities []ecs.Entity) int {
	return api.Result(L, w.scripts.world.Sequence(L, entities))
}
