package vm

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
	"github.com/tickwire/tickwire/scripting/internal/lua/stdlib"
)

// runSimple carries out and counts instructions from s on, for as long as they are of the commonest kinds and the
// budget lasts. It returns the first instruction that it has not carried out.
//
// This is the hottest loop of all Lua code. It has few variables and makes calls only for fields and to allocate
// numbers, so that Go keeps the variables in the processor's registers.
func (t *thread) runSimple(s *step) *step {
	f := t.currentFrame
	r, left := t.reg.array[f.LocalBase:], t.state.meter.left
	highest := -1 // the highest register that has been written
loop:
	for ; left > 0; left-- {
		f.Pc = int(s.pc) + 1 // A profiler reads this from another goroutine.
		var (
			value  lua.LValue  // for the label store
			number lua.LNumber // for the label storeNumber
			passed bool        // for the label branch
		)
		switch int(s.op) {
		case lua.OP_NOP, lua.OP_JMP:
			s = s.next
			continue
		case lua.OP_MOVEN: // The moves that follow run one by one, but are charged as values that are copied.
			left += int64(s.c - s.c/valuesPerOne)
			fallthrough
		case lua.OP_MOVE, lua.OP_LOADK:
			value = s.operandB(r)
			goto store
		case lua.OP_GETUPVAL:
			value = f.Fn.Upvalues[s.b].Value()
			goto store
		case lua.OP_SETUPVAL:
			f.Fn.Upvalues[s.b].SetValue(r[s.a])
			s = s.next
			continue
		case lua.OP_LOADBOOL:
			value = lua.LBool(s.b != 0)
			goto store
		case lua.OP_NOT:
			value = lua.LBool(!isTrue(r[s.b]))
			goto store
		case lua.OP_ADD:
			if x, ok := s.operandB(r).(lua.LNumber); ok {
				if y, ok := s.operandC(r).(lua.LNumber); ok {
					number = x + y
					goto storeNumber
				}
			}
		case lua.OP_SUB:
			if x, ok := s.operandB(r).(lua.LNumber); ok {
				if y, ok := s.operandC(r).(lua.LNumber); ok {
					number = x - y
					goto storeNumber
				}
			}
		case lua.OP_MUL:
			if x, ok := s.operandB(r).(lua.LNumber); ok {
				if y, ok := s.operandC(r).(lua.LNumber); ok {
					number = x * y
					goto storeNumber
				}
			}
		case lua.OP_DIV:
			if x, ok := s.operandB(r).(lua.LNumber); ok {
				if y, ok := s.operandC(r).(lua.LNumber); ok {
					number = x / y
					goto storeNumber
				}
			}
		case opExactAdd, opExactSubtract, opExactMultiply:
			x, y, ok := bothNumbers(s.operandB(r), s.operandC(r))
			switch int(s.op) {
			case opExactAdd:
				number = lua.LNumber(x + y)
			case opExactSubtract:
				number = lua.LNumber(x - y)
			default:
				number = lua.LNumber(x * y)
			}
			if ok && numeric.IsSafe(x) && numeric.IsSafe(y) && numeric.IsSafe(float64(number)) {
				goto storeNumber
			}
		case opExactModulo:
			if x, y, ok := bothNumbers(s.operandB(r), s.operandC(r)); ok && isInt32(x) && isInt32(y) && y > 0 {
				number = lua.LNumber(numeric.IntegerModulo(int64(x), int64(y)))
				goto storeNumber
			}
		case opFloorDivide: // Cutting off the fraction is the floor only from +0 up.
			x, y, ok := bothNumbers(s.operandB(r), s.operandC(r))
			if ok && !math.Signbit(x) && numeric.IsSafe(x) && y >= 1 && numeric.IsSafe(y) {
				number = lua.LNumber(int64(x / y))
				goto storeNumber
			}
		case lua.OP_LEN:
			if length, ok := plainLength(s.operandB(r)); ok {
				number = lua.LNumber(length)
				goto storeNumber
			}
		case lua.OP_FORLOOP: // The parser has made sure that the loop's registers hold numbers.
			limit, by := r[s.a+1].(lua.LNumber), r[s.a+2].(lua.LNumber)
			if number = r[s.a].(lua.LNumber) + by; by > 0 && number <= limit || by <= 0 && number >= limit {
				goto storeNumber
			}
		case lua.OP_EQ:
			if equal, ok := plainlyEqual(s.operandB(r), s.operandC(r)); ok {
				passed = equal == (s.a != 0)
				goto branch
			}
		case lua.OP_LT:
			if x, ok := s.operandB(r).(lua.LNumber); ok {
				if y, ok := s.operandC(r).(lua.LNumber); ok {
					passed = (x < y) == (s.a != 0)
					goto branch
				}
			}
		case lua.OP_LE:
			if x, ok := s.operandB(r).(lua.LNumber); ok {
				if y, ok := s.operandC(r).(lua.LNumber); ok {
					passed = (x <= y) == (s.a != 0)
					goto branch
				}
			}
		case lua.OP_TEST:
			passed = isTrue(r[s.a]) == (s.c != 0)
			goto branch
		case lua.OP_TESTSET:
			if value = r[s.b]; isTrue(value) == (s.c != 0) {
				goto store
			}
			goto branch
		case lua.OP_GETGLOBAL:
			if name := (*s.constantB).(lua.LString); len(name) < hashedPerOne {
				if value = contents(f.Fn.Env).strdict[string(name)]; value != nil {
					goto store
				}
			}
		case lua.OP_GETTABLEKS:
			name := s.operandC(r).(lua.LString)
			if len(name) >= hashedPerOne {
				break
			}
			if table, isTable := r[s.b].(*lua.LTable); isTable {
				if value = contents(table).strdict[string(name)]; value != nil {
					goto store
				}
			}
			t.settle(f, left-1, highest)
			if direct := objectOf(r[s.b]); direct != nil {
				value = direct.Get(t.l, string(name))
			} else {
				value = t.inherit(r[s.b], s.operandC(r))
			}
			r, left = t.reg.array[f.LocalBase:], t.state.meter.left+1
			goto store
		case lua.OP_SETTABLEKS:
			t.settle(f, left-1, highest)
			t.setField(r[s.a], s.operandB(r), s.operandC(r))
			r, left, s = t.reg.array[f.LocalBase:], t.state.meter.left+1, s.next
			continue
		case lua.OP_GETTABLE:
			if slot := itemSlot(r[s.b], s.operandC(r)); slot != nil && !mayDelegate(r[s.b], slot) {
				value = *slot
				goto store
			}
		case lua.OP_SETTABLE:
			slot, item := itemSlot(r[s.a], s.operandB(r)), s.operandC(r)
			if slot != nil && !mayDelegate(r[s.a], slot) && !mayBeUncounted(item) {
				*slot, s = item, s.next
				continue
			}
		}
		break loop
	branch: // A test that passes goes on with the next instruction, which is nearly always a jump.
		if !passed {
			s = s.skip
		} else if s = s.next; int(s.op) == lua.OP_JMP && left > 1 {
			s, left = s.next, left-1
		}
		continue
	storeNumber:
		if value = sharedNumber(float64(number)); value == nil {
			value = t.newNumber(float64(number))
		}
		if int(s.op) == lua.OP_FORLOOP {
			r[s.a+loopState], highest = value, max(highest, int(s.a)+loopState)
		}
	store:
		r[s.a], highest, s = value, max(highest, int(s.a)), s.next
	}
	t.settle(f, left, highest)
	return s
}

// settle stores what runSimple keeps in its variables, before other code runs. That code may charge the budget and
// move the registers, so runSimple reads both again if it goes on.
func (t *thread) settle(f *frame, left int64, highest int) {
	t.state.meter.left = left
	t.reg.cover(f.LocalBase + highest)
}

func isInt32(x float64) bool { return float64(int32(x)) == x }

// plainlyEqual is ==, unless that may take a charge or a metamethod.
func plainlyEqual(a, b lua.LValue) (equal, ok bool) {
	switch x := a.(type) {
	case lua.LNumber:
		y, both := b.(lua.LNumber)
		return both && x == y, true
	case *lua.LNilType:
		return stdlib.IsNil(b), true
	}
	return false, stdlib.IsNil(b)
}
