package stdlib

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
	"github.com/tickwire/tickwire/space/portable"
)

// A formula is a function of one number, of two, or of either.
type formula struct {
	name string
	one  func(x float64) float64
	two  func(x, y float64) float64
}

func (l *Library) mathLibrary(L *lua.LState) *lua.LTable {
	library := L.CreateTable(0, 36)
	pure := func(f formula, run func(call) int) {
		library.RawSetString(f.name, numeric.NewPure(L, &numeric.Pure{Name: "math." + f.name, One: f.one, Two: f.two}, l.bind(entry{f.name, run})))
	}
	for _, f := range []formula{
		{"abs", math.Abs, nil},
		{"acos", acos, nil},
		{"asin", asin, nil},
		{"atan", portable.Atan, portable.Atan2},
		{"atan2", portable.Atan, portable.Atan2},
		{"ceil", func(x float64) float64 { return numeric.Unsigned(math.Ceil(x)) }, nil},
		{"cos", portable.Cos, nil},
		{"cosh", portable.Cosh, nil},
		{"deg", func(x float64) float64 { return x * (180 / math.Pi) }, nil},
		{"exp", portable.Exp, nil},
		{"floor", func(x float64) float64 { return numeric.Unsigned(math.Floor(x)) }, nil},
		{"log", portable.Log, logarithm},
		{"log10", log10, nil},
		{"pow", nil, portable.Pow},
		{"rad", func(x float64) float64 { return x * (math.Pi / 180) }, nil},
		{"sin", portable.Sin, nil},
		{"sinh", portable.Sinh, nil},
		{"sqrt", math.Sqrt, nil},
		{"tan", portable.Tan, nil},
		{"tanh", portable.Tanh, nil},
	} {
		pure(f, f.apply)
	}
	pure(formula{"max", itself, larger}, maximum)
	pure(formula{"min", itself, smaller}, minimum)
	library.RawSetString("fmod", numeric.NewPure(L, &numeric.Pure{Name: "math.fmod", Two: math.Mod, IsCharged: true}, l.bind(entry{"fmod", fmod})))
	library.RawSetString("huge", lua.LNumber(math.Inf(1)))
	library.RawSetString("maxinteger", lua.LNumber(numeric.SafeLimit))
	library.RawSetString("mininteger", lua.LNumber(-numeric.SafeLimit))
	library.RawSetString("pi", lua.LNumber(math.Pi))
	return l.fill(L, library, []entry{
		{"frexp", frexp}, {"ldexp", ldexp}, {"modf", modf}, {"random", random}, {"randomseed", randomSeed},
		{"tointeger", toInteger}, {"type", numberType}, {"ult", unsignedLess},
	})
}

func (f formula) apply(c call) int {
	x := c.number(1)
	if f.two == nil || f.one != nil && c.absent(2) {
		return c.result(lua.LNumber(f.one(x)))
	}
	return c.result(lua.LNumber(f.two(x, c.number(2))))
}

func minimum(c call) int { return c.fold(c.less) }
func maximum(c call) int { return c.fold(func(a, b lua.LValue) bool { return c.less(b, a) }) }

// fold returns the best argument, or the first of several that are equally good.
func (c call) fold(beats func(a, b lua.LValue) bool) int {
	best := c.value(1)
	c.charge(c.args / 4)
	for n := 2; n <= c.args; n++ {
		if next := c.arg(n); beats(next, best) {
			best = next
		}
	}
	return c.result(best)
}

func itself(x float64) float64 { return x }

// Go's min and max treat NaN and -0 differently from Lua's.
func smaller(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

func larger(a, b float64) float64 {
	if a < b {
		return b
	}
	return a
}

// Go's Asin and Acos lose half of their digits near 1.
func asin(x float64) float64 { return portable.Atan2(x, math.Sqrt((1-x)*(1+x))) }
func acos(x float64) float64 { return portable.Atan2(math.Sqrt((1-x)*(1+x)), x) }

// log10 is exact for powers of ten, unlike portable.Log10. Scripts use it to count digits.
func log10(x float64) float64 {
	log := portable.Log10(x)
	if whole := math.Round(log); math.Abs(whole) <= 308 && math.Abs(log-whole) < 1e-12 && math.Pow10(int(whole)) == x {
		return whole
	}
	return log
}

func logarithm(x, base float64) float64 {
	switch {
	case base == 10:
		return log10(x)
	case base == 2 && (x < 1 || x >= 2): // Go's Log2 loses digits just above 1.
		return portable.Log2(x)
	}
	return portable.Log(x) / portable.Log(base)
}

// fmod is charged because Go's Mod takes a step for each bit of the quotient.
func fmod(c call) int {
	x, y := c.number(1), c.number(2)
	_, high := math.Frexp(x)
	_, low := math.Frexp(y)
	c.charge((high - low) / 4)
	return c.result(lua.LNumber(math.Mod(x, y)))
}

func frexp(c call) int {
	fraction, exponent := math.Frexp(c.number(1))
	return c.result(lua.LNumber(fraction), lua.LNumber(exponent))
}

func ldexp(c call) int {
	const beyondAnyDouble = 1 << 12
	x, exponent := c.number(1), min(max(c.integer(2), -beyondAnyDouble), beyondAnyDouble)
	return c.result(lua.LNumber(math.Ldexp(x, int(exponent))))
}

func modf(c call) int {
	x := c.number(1)
	whole := numeric.Unsigned(math.Trunc(x))
	if whole == x {
		return c.result(lua.LNumber(whole), lua.LNumber(0))
	}
	return c.result(lua.LNumber(whole), lua.LNumber(x-whole))
}

func toInteger(c call) int {
	if x, ok := c.toNumber(c.value(1)); ok && isExact(x) {
		return c.result(lua.LNumber(numeric.Unsigned(x)))
	}
	return c.result(lua.LNil)
}

func numberType(c call) int {
	switch x, ok := c.value(1).(lua.LNumber); {
	case !ok:
		return c.result(lua.LNil)
	case isExact(float64(x)):
		return c.result(lua.LString("integer"))
	}
	return c.result(lua.LString("float"))
}

func unsignedLess(c call) int {
	return c.result(lua.LBool(uint64(c.exactInteger(1)) < uint64(c.exactInteger(2))))
}
