package frontend

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
)

// A lens holds the settings that a camera has in three dimensions. A script may read and write them, but they
// do not change the picture, since every camera looks straight down on the plane.
type lens struct {
	fov, near, far float64
	isOrthographic bool
	rotation       *values.Quaternion // nil until a script sets it
}

var defaultLens = lens{fov: 60, near: 0.3, far: 1000, isOrthographic: true}

func lensOf(L *lua.LState) *lens { return &api.Self[cameraObject](L).lens }

func (cs *cameras) lensMembers() []api.Member {
	const unused = " It does not change the picture."
	number := func(name, doc string, field func(*lens) *float64) api.Member {
		return api.Member{Name: name, Signature: "number", Doc: doc + unused,
			Run: func(L *lua.LState) int { return api.Number(L, *field(lensOf(L))) },
			Set: func(L *lua.LState) int { *field(lensOf(L)) = float64(L.CheckNumber(3)); return 0 }}
	}
	return []api.Member{
		number("Fov", "In degrees.", func(l *lens) *float64 { return &l.fov }),
		number("NearClipPlane", "A distance.", func(l *lens) *float64 { return &l.near }),
		number("FarClipPlane", "A distance.", func(l *lens) *float64 { return &l.far }),
		{Name: "IsOrthographic", Signature: "boolean", Doc: "True at first." + unused,
			Run: func(L *lua.LState) int { return api.Result(L, lua.LBool(lensOf(L).isOrthographic)) },
			Set: func(L *lua.LState) int { lensOf(L).isOrthographic = L.ToBool(3); return 0 }},
		{Name: "Rotation", Signature: "Quaternion", Doc: "Facing the plane at first." + unused,
			Run: func(L *lua.LState) int { return api.Result(L, values.New(L, lensOf(L).facing(cs.plane))) },
			Set: func(L *lua.LState) int { lensOf(L).rotation = new(values.Check[values.Quaternion](L, 3)); return 0 }},
	}
}

func (l *lens) facing(plane string) values.Quaternion {
	switch {
	case l.rotation != nil:
		return *l.rotation
	case plane == "xz":
		return values.Quaternion{X: math.Sqrt2 / 2, W: math.Sqrt2 / 2} // a quarter turn downwards
	}
	return values.Quaternion{W: 1}
}
