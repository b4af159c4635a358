package values

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
)

type (
	// Vector2 is a point or a direction in a plane.
	Vector2 struct{ X, Y float64 }
	// Vector3 is a point or a direction in space.
	Vector3 struct{ X, Y, Z float64 }
	// Color has channels from 0 to 1.
	Color struct{ R, G, B, A float64 }
	// Rect is a rectangle. X and Y are its corner with the lowest coordinates.
	Rect struct{ X, Y, Width, Height float64 }
	// Quaternion is a rotation.
	Quaternion struct{ X, Y, Z, W float64 }
)

// Value is any of the value types.
type Value interface {
	Vector2 | Vector3 | Color | Rect | Quaternion
	split() (kind, tuple)
}

func (v Vector2) split() (kind, tuple)    { return vector2, tuple{v.X, v.Y} }
func (v Vector3) split() (kind, tuple)    { return vector3, tuple{v.X, v.Y, v.Z} }
func (c Color) split() (kind, tuple)      { return color, tuple{c.R, c.G, c.B, c.A} }
func (r Rect) split() (kind, tuple)       { return rect, tuple{r.X, r.Y, r.Width, r.Height} }
func (q Quaternion) split() (kind, tuple) { return quaternion, tuple{q.X, q.Y, q.Z, q.W} }

// Open sets the five types as globals.
func Open(L *lua.LState) {
	for _, c := range classes {
		c.open(L)
	}
}

// New returns v as a Lua value. [Open] must have been called for the state.
func New[T Value](L *lua.LState, v T) lua.LValue {
	k, t := v.split()
	return k.wrap(L, t)
}

// As returns the T that a Lua value holds, if it holds one.
func As[T Value](lv lua.LValue) (T, bool) {
	var v T
	k, _ := v.split()
	b := unwrap(lv)
	if b == nil || b.kind != k {
		return v, false
	}
	switch t := b.tuple; v := any(&v).(type) {
	case *Vector2:
		*v = Vector2{t[0], t[1]}
	case *Vector3:
		*v = Vector3{t[0], t[1], t[2]}
	case *Color:
		*v = Color{t[0], t[1], t[2], t[3]}
	case *Rect:
		*v = Rect{t[0], t[1], t[2], t[3]}
	case *Quaternion:
		*v = Quaternion{t[0], t[1], t[2], t[3]}
	}
	return v, true
}

// Check returns argument n, and raises an error unless it is a T.
func Check[T Value](L *lua.LState, n int) T {
	v, ok := As[T](L.Get(n))
	if !ok {
		k, _ := v.split()
		refuse(L, n, k.String())
	}
	return v
}

// AsPoint returns the x and y of a Lua value, if it is a Vector2 or a Vector3.
func AsPoint(lv lua.LValue) (Vector2, bool) {
	if v, ok := As[Vector3](lv); ok {
		return Vector2{v.X, v.Y}, true
	}
	return As[Vector2](lv)
}

// CheckPoint returns argument n, which must be a Vector2 or a Vector3, without any z.
func CheckPoint(L *lua.LState, n int) Vector2 {
	v, ok := AsPoint(L.Get(n))
	if !ok {
		refuse(L, n, vector2.String())
	}
	return v
}

func refuse(L *lua.LState, n int, want string) {
	L.ArgError(n, fmt.Sprintf("%s expected, got %s%s", want, api.TypeName(L.Get(n)), mistakeHint(L.Get(n))))
}

// mistakeHint returns advice for two common mistakes, or "". The first is passing a component such as Position,
// which has x, y and z but is not a vector. The second is calling a function with a colon, as in Vector3:new(),
// which the rest of the API requires but which here passes the type itself as an argument.
func mistakeHint(operands ...lua.LValue) string {
	for _, lv := range operands {
		if c := api.Held[class](lv); c != nil {
			return fmt.Sprintf("; call its functions with a dot, as in %s.new(...)", c.kind)
		}
		if api.TypeName(lv) == "component" {
			return "; to compute with a component, copy its fields, as in Vector3.new(p.x, p.y, p.z)"
		}
	}
	return ""
}

// Fields returns the names and the numbers of any value type, or nil for another Lua value. Do not change them.
func Fields(lv lua.LValue) (names []string, numbers []float64) {
	b := unwrap(lv)
	if b == nil {
		return nil, nil
	}
	names = classes[b.kind].fields
	return names, b.tuple[:len(names)]
}
