package values

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
)

func rectClass() *class {
	return &class{
		kind:      rect,
		fields:    []string{"x", "y", "width", "height"},
		constants: map[string]tuple{"zero": {}},
		properties: map[string]func(*lua.LState, tuple) lua.LValue{
			"xMin":   func(_ *lua.LState, r tuple) lua.LValue { return lua.LNumber(r[0]) },
			"yMin":   func(_ *lua.LState, r tuple) lua.LValue { return lua.LNumber(r[1]) },
			"xMax":   func(_ *lua.LState, r tuple) lua.LValue { return lua.LNumber(r[0] + r[2]) },
			"yMax":   func(_ *lua.LState, r tuple) lua.LValue { return lua.LNumber(r[1] + r[3]) },
			"center": func(L *lua.LState, r tuple) lua.LValue { return New(L, Vector2{r[0] + r[2]/2, r[1] + r[3]/2}) },
		},
		methods: map[string]lua.LGFunction{"Contains": contains},
	}
}

// contains implements Rect.Contains. It excludes the far edges, so that adjacent rectangles share no point.
func contains(L *lua.LState) int {
	r, p := Check[Rect](L, 1), Check[Vector2](L, 2)
	refuseSurplus(L, 2)
	return api.Result(L, lua.LBool(p.X >= r.X && p.X < r.X+r.Width && p.Y >= r.Y && p.Y < r.Y+r.Height))
}
