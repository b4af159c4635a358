package vm

import (
	"iter"
	"math"
	"strconv"

	lua "github.com/yuin/gopher-lua"
)

// Pairs yields a table's sequence, then its other keys in the order of their insertion. Use it instead of
// LTable.ForEach, which has a different order on every run, and LTable.Next, which mishandles an integer key that
// is stored outside the array.
func Pairs(table *lua.LTable) iter.Seq2[lua.LValue, lua.LValue] {
	return func(yield func(key, value lua.LValue) bool) {
		c := contents(table)
		for i := 0; i < len(c.array); i++ {
			if value := c.array[i]; value != lua.LNil && !yield(lua.LNumber(i+1), value) {
				return
			}
		}
		for i := 0; i < len(c.keys); i++ {
			if value := table.RawGetH(c.keys[i]); value != lua.LNil && !yield(c.keys[i], value) {
				return
			}
		}
	}
}

// FormatNumber formats a number as Lua 5.4 does, and treats a whole number as an integer.
func FormatNumber(number float64) string {
	switch {
	case math.IsNaN(number):
		return "nan"
	case math.IsInf(number, 1):
		return "inf"
	case math.IsInf(number, -1):
		return "-inf"
	case number == math.Trunc(number) && math.Abs(number) < 1<<63:
		return strconv.FormatInt(int64(number), 10)
	}
	return strconv.FormatFloat(number, 'g', 14, 64)
}

// ToString is Lua's tostring. It may call __tostring, so use it inside a run.
func ToString(L *lua.LState, value lua.LValue) string { return stateOf(L).library.ToString(L, value) }
