package numeric

import (
	"math"

	"github.com/tickwire/tickwire/space/portable"
)

// SafeLimit is the magnitude from which doubles cannot hold every integer, so a double this large may be rounded.
const SafeLimit = 1 << 53

// IsSafe reports whether a number is below [SafeLimit] in size.
func IsSafe(x float64) bool { return math.Abs(x) < SafeLimit }

// Unsigned turns -0 into 0. The VM does that to the result of every binary operator, because the VM keeps one copy
// of each small whole number. The conversion to float64 keeps Go from fusing the addition with a multiplication in
// the caller.
func Unsigned(x float64) float64 { return float64(x) + 0 }

// Operators has Lua's binary arithmetic on floats, by symbol.
var Operators = map[string]func(x, y float64) float64{
	"+":  func(x, y float64) float64 { return x + y },
	"-":  func(x, y float64) float64 { return x - y },
	"*":  func(x, y float64) float64 { return x * y },
	"/":  func(x, y float64) float64 { return x / y },
	"//": func(x, y float64) float64 { return math.Floor(x / y) },
	"%":  Modulo,
	"^":  portable.Pow,
}

// Modulo is Lua's % on floats.
func Modulo(x, y float64) float64 {
	if 0 <= x && x < y {
		return x
	}
	if i, j := int64(x), int64(y); float64(i) == x && float64(j) == y && j != 0 && IsSafe(x) && IsSafe(y) {
		return float64(IntegerModulo(i, j)) // This is many times as quick as math.Mod.
	}
	rest := math.Mod(x, y)
	if y > 0 && rest < 0 || y < 0 && rest > 0 {
		rest += y
	}
	return rest
}

// IntegerModulo is Lua's % on integers. The result has the sign of y, which must not be 0.
func IntegerModulo(x, y int64) int64 {
	rest := x % y
	if rest != 0 && rest^y < 0 {
		rest += y
	}
	return rest
}
