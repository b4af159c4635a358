package numeric

import lua "github.com/yuin/gopher-lua"

// Pure describes what a Go function of the sandbox calculates when all its arguments are numbers, so that compiled
// code can get the result without a Lua call. One and Two return exactly the bits that the function returns, or NaN
// where the function would raise an error or return anything but one number.
type Pure struct {
	Name string                     // such as "math.floor" or "<<"
	One  func(x float64) float64    // with one argument, or nil
	Two  func(x, y float64) float64 // with two, or nil

	// IsCharged is set if a call costs extra instructions, so that the interpreter must make the call.
	IsCharged bool
}

// NewPure returns a Lua function that runs call, and for which PureOf returns pure.
func NewPure(L *lua.LState, pure *Pure, call lua.LGFunction) *lua.LFunction {
	return L.NewClosure(call, &lua.LUserData{Value: pure, Metatable: lua.LNil})
}

// PureOf returns the Pure of a function that NewPure made, or nil for any other function.
func PureOf(fn *lua.LFunction) *Pure {
	if fn.IsG && len(fn.Upvalues) == 1 {
		if mark, isMark := fn.Upvalues[0].Value().(*lua.LUserData); isMark {
			pure, _ := mark.Value.(*Pure)
			return pure
		}
	}
	return nil
}
