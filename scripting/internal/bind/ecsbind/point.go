package ecsbind

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// ReadPoint reads a method's argument as a position. It takes a vector, or a table or a
// component that has an x, a y or a z.
func ReadPoint(L *lua.LState, method string, lv lua.LValue) values.Vector3 {
	if at, is := values.As[values.Vector3](lv); is {
		return at
	}
	if flat, is := values.As[values.Vector2](lv); is {
		return values.Vector3{X: flat.X, Y: flat.Y}
	}
	if kind := api.TypeName(lv); kind != "table" && kind != "component" {
		api.Raisef(L, "%s: expected a position, got %s", method, kind)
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

// ReadRadius reads the second argument of World:Near.
func ReadRadius(L *lua.LState) float64 {
	radius := float64(L.ToNumber(3))
	if radius < 0 || math.IsNaN(radius) {
		api.Raisef(L, "World:Near: the radius cannot be %s", vm.FormatNumber(radius))
	}
	return radius
}
