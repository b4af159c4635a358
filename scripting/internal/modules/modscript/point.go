package modscript

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func (v *view) positionOf(e ecs.Entity) (values.Vector3, bool) {
	if !v.Exists(e) {
		return values.Vector3{}, false
	}
	position := v.row(e, &v.builtins().position)
	return position.vector(), position.Valid()
}

// point reads a method's argument as a position: a vector, an entity, an agent, or anything
// with an x, a y or a z. The coordinates are finite, even as float32.
func (v *view) point(L *lua.LState, method string, lv lua.LValue) values.Vector3 {
	var at values.Vector3
	if e := entityOf(lv); e == ecs.None {
		at = ecsbind.ReadPoint(L, method, lv)
	} else if position, known := v.positionOf(e); known {
		at = position
	} else {
		api.Raisef(L, "%s: entity %d has no Position, or is gone", method, e)
	}
	checkFinite(L, method, at.X, at.Y, at.Z)
	return at
}

func checkFinite(L *lua.LState, method string, numbers ...float64) {
	for _, n := range numbers {
		if math.IsNaN(n) || math.Abs(n) > math.MaxFloat32 {
			api.Raisef(L, "%s: expected finite numbers, got %s", method, vm.FormatNumber(n))
		}
	}
}

func minus(a, b values.Vector3) values.Vector3 {
	return values.Vector3{X: a.X - b.X, Y: a.Y - b.Y, Z: a.Z - b.Z}
}

func length(v values.Vector3) float64 { return math.Sqrt(v.X*v.X + v.Y*v.Y + v.Z*v.Z) }
