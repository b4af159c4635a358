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

// maxTextBytes is the length at which drawn text, a window's title or a console line is truncated.
const maxTextBytes = 4096

// maxCoordinate bounds positions in the world.
const maxCoordinate = 1e12

// bytesPerInstruction is how many bytes of text are processed for the charge of one instruction.
const bytesPerInstruction = 32

// clamp limits x to a range. NaN counts as 0, so that no host ever gets NaN.
func clamp(x, least, most float64) float64 {
	if math.IsNaN(x) {
		x = 0
	}
	return min(max(x, least), most)
}

func pixel(x float64) float32 { return float32(clamp(x, -maxPixel, maxPixel)) }
func unit(x float64) float64  { return clamp(x, 0, 1) }

// truncate returns at most maxTextBytes of text, as valid UTF-8. The result is a copy, so that it does not keep
// a longer string in memory.
func truncate(text string) string {
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), maxTextBytes)], "\uFFFD"))
}

func textAt(L *lua.LState, n int) string {
	text := truncate(vm.ToString(L, L.Get(n)))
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

// placeAt returns argument n as a finite position in the world.
func placeAt(L *lua.LState, n int) values.Vector3 {
	v := values.Check[values.Vector3](L, n)
	return values.Vector3{X: clamp(v.X, -maxCoordinate, maxCoordinate), Y: clamp(v.Y, -maxCoordinate, maxCoordinate), Z: clamp(v.Z, -maxCoordinate, maxCoordinate)}
}

func objectAt[T any](L *lua.LState, n int, class string) *T {
	held := api.Held[T](L.Get(n))
	if held == nil {
		api.Raisef(L, "argument %d must be a %s, got %s", n-1, class, api.TypeName(L.Get(n)))
	}
	return held
}
