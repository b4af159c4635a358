package frontend

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/ui"
)

// maxTextBytes is where a drawn text, a title or a console line is cut.
const maxTextBytes = 4096

// far bounds places in the world.
const far = 1e12

// bytesPerInstruction is the charge for going through text.
const bytesPerInstruction = 32

// clamp takes NaN for 0, so that no host meets one.
func clamp(x, least, most float64) float64 {
	if math.IsNaN(x) {
		x = 0
	}
	return min(max(x, least), most)
}

func pixel(x float64) float32 { return float32(clamp(x, -maxPixel, maxPixel)) }
func unit(x float64) float64  { return clamp(x, 0, 1) }

// cut returns valid UTF-8 that does not keep a longer string alive.
func cut(text string) string {
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), maxTextBytes)], "\uFFFD"))
}

func textAt(L *lua.LState, n int) string {
	text := cut(vm.ToString(L, L.Get(n)))
	vm.Charge(L, len(text)/bytesPerInstruction)
	return text
}

func rectAt(L *lua.LState, n int) Rect {
	r := values.Check[values.Rect](L, n)
	return Rect{pixel(r.X), pixel(r.Y), pixel(r.Width), pixel(r.Height)}
}

func colorAt(L *lua.LState, n int) ui.Color {
	if L.Get(n) == lua.LNil {
		return white
	}
	c := values.Check[values.Color](L, n)
	return ui.Color{R: unit(c.R), G: unit(c.G), B: unit(c.B), A: unit(c.A)}
}

// pointAt also takes a Vector3, which is what WorldToViewportPoint returns.
func pointAt(L *lua.LState, n int) values.Vector2 {
	if v, ok := values.As[values.Vector3](L.Get(n)); ok {
		return values.Vector2{X: v.X, Y: v.Y}
	}
	return values.Check[values.Vector2](L, n)
}

// placeAt returns a finite place in the world.
func placeAt(L *lua.LState, n int) values.Vector3 {
	v := values.Check[values.Vector3](L, n)
	return values.Vector3{X: clamp(v.X, -far, far), Y: clamp(v.Y, -far, far), Z: clamp(v.Z, -far, far)}
}

func objectAt[T any](L *lua.LState, n int, class string) *T {
	held := api.Held[T](L.Get(n))
	if held == nil {
		api.Raisef(L, "argument %d must be a %s, got %s", n-1, class, api.TypeName(L.Get(n)))
	}
	return held
}
