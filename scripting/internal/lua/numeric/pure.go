package numeric

import lua "github.com/yuin/gopher-lua"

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
