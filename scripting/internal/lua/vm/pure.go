package vm

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/syntax"
)

// Pure is what a Go function of the sandbox does when it is given only numbers, so
// that compiled code can do the same without calling it. One and Two give the very
// bits that the function returns, or NaN where it would raise an error or return
// anything but one number.
type Pure struct {
	Name string                     // such as "math.floor" or "<<"
	One  func(x float64) float64    // with one argument, or nil
	Two  func(x, y float64) float64 // with two, or nil
}

// NewPure returns a Lua function that runs call, and for which PureOf returns pure.
func NewPure(L *lua.LState, pure *Pure, call lua.LGFunction) *lua.LFunction {
	return L.NewClosure(call, &lua.LUserData{Value: pure, Metatable: lua.LNil})
}

// PureOf returns nil unless NewPure made the function.
func PureOf(fn *lua.LFunction) *Pure {
	if fn.IsG && len(fn.Upvalues) == 1 {
		if mark, isMark := fn.Upvalues[0].Value().(*lua.LUserData); isMark {
			pure, _ := mark.Value.(*Pure)
			return pure
		}
	}
	return nil
}

// Modulo is the interpreter's % on numbers.
func Modulo(x, y float64) float64 {
	if 0 <= x && x < y {
		return x
	}
	if i, j := int64(x), int64(y); float64(i) == x && float64(j) == y && j != 0 && syntax.IsSafe(x) && syntax.IsSafe(y) {
		return float64(integerModulo(i, j)) // This is many times as quick as math.Mod.
	}
	rest := math.Mod(x, y)
	if y > 0 && rest < 0 || y < 0 && rest > 0 {
		rest += y
	}
	return rest
}

// Power is the interpreter's ^ on numbers.
func Power(x, y float64) float64 { return math.Pow(x, y) }

// Peeker is the Value of a userdata whose members can be read without running
// anything, and that only Go code or a script's assignment changes.
type Peeker interface {
	// Peek returns what indexing would, or Go's nil if that takes more than a look.
	Peek(name string) lua.LValue
}
