package spacebind

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/space"
)

// ReadPoint reads a method's argument as a point for ToPlane. It takes an entity, or what readVector takes.
func (q *Questions) ReadPoint(L *lua.LState, method string, lv lua.LValue) values.Vector3 {
	if q.Source.EntityOf(lv) != ecs.None {
		return q.ReadPosition(L, method, lv)
	}
	return q.readVector(L, method, "position", lv)
}

// ReadPosition reads a method's argument as a position: a vector, an entity, or anything with an x, a y or a z.
// The coordinates are finite, even as float32.
func (q *Questions) ReadPosition(L *lua.LState, method string, lv lua.LValue) values.Vector3 {
	at := q.readPosition(L, method, lv)
	CheckFinite(L, method, at.X, at.Y, at.Z)
	return at
}

func (q *Questions) readPosition(L *lua.LState, method string, lv lua.LValue) values.Vector3 {
	e := q.Source.EntityOf(lv)
	if e == ecs.None {
		return q.readAxes(L, method, "position", lv)
	}
	at, known := q.Source.PositionOf(e)
	if !known {
		api.Raisef(L, "%s: entity %d has no Position, or is gone", method, e)
	}
	return at
}

// readVector reads finite coordinates for ToPlane. name says what they are. A Vector2 is x and y, as in a Position,
// so the plane xz would silently drop half of it. It is refused there.
func (q *Questions) readVector(L *lua.LState, method, name string, lv lua.LValue) values.Vector3 {
	v := q.readAxes(L, method, name, lv)
	CheckFinite(L, method, v.X, v.Y, v.Z)
	if _, isFlat := values.As[values.Vector2](lv); isFlat && q.Plane == space.XZ {
		api.Raisef(L, "%s: the %s is a Vector2, which has no z, and the game's plane is xz; use Vector3.new(x, 0, z)", method, name)
	}
	return v
}

// readAxes reads a vector, or a table or a component that has an x, a y or a z.
func (q *Questions) readAxes(L *lua.LState, method, name string, lv lua.LValue) values.Vector3 {
	if at, is := values.As[values.Vector3](lv); is {
		return at
	}
	if flat, is := values.As[values.Vector2](lv); is {
		return values.Vector3{X: flat.X, Y: flat.Y}
	}
	if kind := api.TypeName(lv); kind != "table" && kind != "component" {
		api.Raisef(L, "%s: expected a %s, got %s", method, name, kind)
	}
	var axes [3]float64
	given := false
	for i, axis := range [...]lua.LValue{lua.LString("x"), lua.LString("y"), lua.LString("z")} {
		switch n := vm.Get(L, lv, axis).(type) {
		case lua.LNumber:
			axes[i], given = float64(n), true
		case *lua.LNilType:
		default:
			api.Raisef(L, "%s: the %s's %s must be a number", method, name, axis)
		}
	}
	if !given && (!q.Lenient || !isEmptyTable(lv)) {
		api.Raisef(L, "%s: the %s has no x, y or z", method, name)
	}
	return values.Vector3{X: axes[0], Y: axes[1], Z: axes[2]}
}

func isEmptyTable(lv lua.LValue) bool {
	table, isTable := lv.(*lua.LTable)
	if !isTable {
		return false
	}
	firstKey, _ := table.Next(lua.LNil)
	return firstKey == lua.LNil
}

// CheckFinite raises an error unless each number is finite, even as a float32.
func CheckFinite(L *lua.LState, method string, numbers ...float64) {
	for _, n := range numbers {
		if math.IsNaN(n) || math.Abs(n) > math.MaxFloat32 {
			api.Raisef(L, "%s: expected finite numbers, got %s", method, vm.FormatNumber(n))
		}
	}
}

// ToPlane returns the place of a vector in the game's plane.
func (q *Questions) ToPlane(v values.Vector3) space.Point {
	if q.Plane == space.XZ {
		return space.Point{X: v.X, Y: v.Z}
	}
	return space.Point{X: v.X, Y: v.Y}
}

// FromPlane returns the vector that lies at a point of the plane, and has the third coordinate of base.
func (q *Questions) FromPlane(p space.Point, base values.Vector3) values.Vector3 {
	x, y := p.X+0, p.Y+0 // Adding 0 turns -0, which Lua would print, into 0.
	if q.Plane == space.XZ {
		return values.Vector3{X: x, Y: base.Y, Z: y}
	}
	return values.Vector3{X: x, Y: y, Z: base.Z}
}

func toPosition(v values.Vector3) components.Position {
	return components.Position{X: float32(v.X), Y: float32(v.Y), Z: float32(v.Z)}
}
