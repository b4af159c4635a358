package modscript

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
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
	at, known := values.As[values.Vector3](lv)
	if flat, isFlat := values.As[values.Vector2](lv); isFlat {
		at = values.Vector3{X: flat.X, Y: flat.Y}
	} else if e := entityOf(lv); e != ecs.None {
		if at, known = v.positionOf(e); !known {
			api.Raisef(L, "%s: entity %d has no Position, or is gone", method, e)
		}
	} else if !known {
		at = coordinates(L, method, lv)
	}
	checkFinite(L, method, at.X, at.Y, at.Z)
	return at
}

func coordinates(L *lua.LState, method string, lv lua.LValue) values.Vector3 {
	if kind := api.TypeName(lv); kind != "table" && kind != "component" {
		api.Raisef(L, "%s: expected a position, got %s", method, api.TypeName(lv))
	}
	var axes [3]float64
	given := false
	for i, name := range []lua.LString{"x", "y", "z"} {
		switch n := vm.Get(L, lv, name).(type) {
		case lua.LNumber:
			axes[i], given = float64(n), true
		case *lua.LNilType:
		default:
			api.Raisef(L, "%s: the position's %s must be a number", method, name)
		}
	}
	if !given {
		api.Raisef(L, "%s: the position has no x, y or z", method)
	}
	return values.Vector3{X: axes[0], Y: axes[1], Z: axes[2]}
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
