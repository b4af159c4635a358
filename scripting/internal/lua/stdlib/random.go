package stdlib

import (
	"math"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

func random(c call) int {
	var low, high int64
	switch c.args {
	case 0:
		return c.result(lua.LNumber(c.host.Rand.Float64()))
	case 1:
		if low, high = 1, c.integer(1); high == 0 {
			low, high = -numeric.SafeLimit, numeric.SafeLimit // any integer
		}
	case 2:
		low, high = c.integer(1), c.integer(2)
	default:
		c.fail("wrong number of arguments")
	}
	c.require(low <= high, 1, "interval is empty")
	// The count cannot wrap to 0, since no double is the largest int64.
	return c.result(lua.LNumber(low + int64(c.host.Rand.Uint64N(uint64(high-low)+1))))
}

// randomSeed is math.randomseed. Without a seed it draws one from the generator, so that a run stays
// repeatable.
func randomSeed(c call) int {
	var first, second float64
	if c.args == 0 {
		first = float64(c.host.Rand.Int64N(numeric.SafeLimit))
	} else {
		first, second = numeric.Unsigned(c.number(1)), float64(c.integerOr(2, 0))
	}
	own := rand.New(rand.NewPCG(math.Float64bits(first), math.Float64bits(second)))
	if c.host.Reseed != nil {
		c.host.Reseed(own.Uint64())
	} else {
		c.host.Rand = own
	}
	return c.result(lua.LNumber(first), lua.LNumber(second))
}
