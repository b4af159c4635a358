package compiler

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/space/portable"
)

// slowDivisionCost is what a remainder is charged if its quotient is large, since it takes a step for each bit of that.
const slowDivisionCost = 256

// evaluate returns the result of a step for one row, and reports false if the row must exit. Both machines use it for
// the steps that they have no quicker way to run.
func (m *rowMachine) evaluate(s *step, x, y float64) (result float64, succeeded bool) {
	switch s.op {
	case opModulo:
		m.chargeDivision(x, y)
		result = numeric.Unsigned(numeric.Modulo(x, y))
	case opPower:
		result = numeric.Unsigned(power(x, y))
	case opFloorDivide:
		result = math.Floor(x / y)
	case opNegate:
		result = -x
	case opAbs:
		result = math.Abs(x)
	case opMin:
		result = pick(y < x, y, x)
	case opMax:
		result = pick(x < y, y, x)
	case opToFloat:
		result = float64(float32(x))
	case opToInt: // A number that does not fit an int32 is changed here, which makes its row exit.
		result = float64(int32(x))
	case opPureOne:
		result = s.pure.One(x)
	case opPureTwo:
		m.chargeDivision(x, y)
		result = s.pure.Two(x, y)
	case opSelf:
		result = box(tagEntity, int(m.table.Entities()[m.row].Index()))
	case opLoad:
		result = m.read(m.table.Peek(s.field.component, m.row), s.field)
	case opID:
		result = float64(m.entity(x))
	case opHas:
		result = boxBool(m.locate(x, s.field.component))
	case opComponent:
		result = pick(m.locate(x, s.field.component), x, boxNil())
	case opRead, opItem, opItems:
		switch f := s.field; {
		case !m.locate(x, f.component):
			return 0, false
		case s.op == opRead:
			result = m.readFound(f)
		case s.op == opItem:
			result = m.readItem(m.found.table.Peek(f.component, m.found.row), f, y)
		default:
			result = float64(m.found.table.Peek(f.component, m.found.row).List(f.Field).Len())
		}
	case opCount:
		result = float64(len(m.listIn(x)))
	case opEntity:
		result = listed(m.listIn(x), y)
	case opTake:
		start, _ := listOf(x)
		taken := &m.lists[start-1] // See Call.SetEntities.
		*taken++
		result = listed(m.listIn(x), float64(*taken))
	case opLookup:
		return m.lookUp(x, y)
	case opLength:
		return m.length(x)
	case opNextPlace:
		return m.nextPlace(x, y)
	case opKey:
		result = m.box(vm.KeyAt(m.object(x).(*lua.LTable), int(y)))
	case opEquals:
		return m.equals(x, y)
	case opToEnum:
		return m.toEnum(s.field, x)
	}
	return result, true
}

func (m *rowMachine) chargeDivision(x, y float64) {
	if math.Abs(x) > 0x1p40*math.Abs(y) {
		m.fuel -= slowDivisionCost
	}
}

// power is portable.Pow, whose result for a square is the product unless that is subnormal.
func power(x, y float64) float64 {
	if square := float64(x * x); y == 2 && square > 0x1p-1000 {
		return square
	}
	return portable.Pow(x, y)
}

// listIn returns the list of entities in a box.
func (m *rowMachine) listIn(x float64) []uint32 {
	start, length := listOf(x)
	return m.lists[start : start+length]
}

// listed returns the item of a list of entities at a Lua index, or nil.
func listed(list []uint32, index float64) float64 {
	if i, isInside := indexUpTo(index, len(list)); isInside {
		return box(tagEntity, int(list[i]))
	}
	return boxNil()
}

// indexUpTo converts a Lua index to a zero-based one, and reports whether it is a whole number from 1 to last.
func indexUpTo(index float64, last int) (int, bool) {
	i := int(index)
	return i - 1, float64(i) == index && uint(i-1) < uint(last)
}

// pick returns a if first is true, and otherwise b. It selects the bits, which needs no branch.
func pick(first bool, a, b float64) float64 {
	x, y := math.Float64bits(a), math.Float64bits(b)
	if first {
		y = x
	}
	return math.Float64frombits(y)
}
