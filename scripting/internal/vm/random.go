package vm

import (
	"math"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"
)

// maxWhole is where doubles stop holding every whole number.
const maxWhole = 1 << 53

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func (s *State) random(L *lua.LState) int {
	var low, high int64
	switch L.GetTop() {
	case 0:
		return result(L, lua.LNumber(s.config.Rand.Float64()))
	case 1:
		if low, high = 1, checkWhole(L, 1); high == 0 {
			low, high = -maxWhole, maxWhole // Lua's math.random(0) is any integer.
		}
	case 2:
		low, high = checkWhole(L, 1), checkWhole(L, 2)
	default:
		raisef(L, "math.random takes at most two arguments")
	}
	if low > high {
		L.ArgError(L.GetTop(), "interval is empty")
	}
	return result(L, lua.LNumber(low+s.config.Rand.Int64N(high-low+1)))
}

// randomSeed without a seed draws one, so that a run stays repeatable.
func (s *State) randomSeed(L *lua.LState) int {
	if L.GetTop() == 0 {
		s.config.Rand = seeded(s.config.Rand.Uint64())
	} else {
		s.config.Rand = seeded(math.Float64bits(float64(L.CheckNumber(1))))
	}
	return 0
}

func checkWhole(L *lua.LState, n int) int64 {
	number := float64(L.CheckNumber(n))
	if number != math.Trunc(number) || math.Abs(number) > maxWhole {
		L.ArgError(n, "number has no integer representation")
	}
	return int64(number)
}
