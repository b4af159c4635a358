package compiler

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// checkFor translates the call with which the parser checks a numeric for loop's start, limit and step.
func (t *translator) checkFor(start, limit, by Value) []Value {
	start, limit, by = t.number(start), t.number(limit), t.number(by)
	const reason = "its loop counts too far"
	if n, isFixed := t.fixedValue(start).(lua.LNumber); !isFixed || !numeric.IsSafe(float64(2*n)) {
		t.require(condition{op: opIsSafe, a: numberIn(t.apply(opAdd, start.at, start.at))}, reason)
	}
	t.require(condition{op: opIsSafe, a: limit}, reason)
	return []Value{t.choose(t.isWithin(start, limit, by), start, nilValue), limit, by}
}

// isWithin returns the condition on which a numeric for loop has a round with i.
func (t *translator) isWithin(i, limit, by Value) condition {
	if n, _ := t.fixedValue(by).(lua.LNumber); n < 0 {
		return condition{opLessEqual, limit, i}
	}
	t.require(condition{opLess, t.constantNumber(0), by}, "its loop has a step that varies, and is not above 0")
	return condition{opLessEqual, i, limit}
}

// countOn translates the FORLOOP at pc, which ends a numeric for loop.
func (t *translator) countOn(pc int) {
	in, _ := vm.Fetch(t.fn.Proto, pc)
	t.variables = padded(t.variables, in.A+4)
	v := t.variables[in.A:]
	by := t.number(v[2])
	v[0] = numberIn(t.apply(opAdd, t.number(v[0]).at, by.at))
	v[3] = v[0]
	more, done := t.fork(t.isWithin(v[0], t.number(v[1]), by))
	t.send(more, pc+1+in.Offset())
	t.send(done, pc+1)
}

// iterate translates the TFORLOOP at pc, which ends a generic for loop. The loop's variables are the iterator, its
// state, the control variable, and then those that the script has named. The control variable holds the index for
// ipairs, and the place of the key for pairs.
func (t *translator) iterate(pc int) {
	in, _ := vm.Fetch(t.fn.Proto, pc)
	back, _ := vm.Fetch(t.fn.Proto, pc+1)
	t.variables = padded(t.variables, in.A+3+in.C)
	v := t.variables[in.A:]
	var values []Value
	var more, done *path
	switch iterator := t.present(v[0]); {
	case back.Op != lua.OP_JMP:
		t.refuse("it has a loop that never repeats")
	case iterator.kind == itemLoop:
		v[2] = numberIn(t.apply(opAdd, v[2].at, t.constantNumber(1).at))
		list, i := iterator.parts[0], v[2]
		values = []Value{i, t.index(list, i)}
		if list.kind == listField { // The loop goes on past an entity that is gone.
			done, more = t.fork(condition{opLess, t.length(list), i})
		} else {
			done, more = t.fork(condition{opSame, values[1], nilValue})
			values[1] = values[1].narrowed(^tNil)
		}
	case iterator.kind == keyLoop:
		table := iterator.parts[0]
		v[2] = t.nextPlace(table, v[2])
		done, more = t.fork(condition{opEqual, v[2], t.constantNumber(0)})
		t.path = more
		key := Value{at: t.add(step{op: opKey, a: table.at, b: v[2].at}, ""), types: tAny &^ tNil}
		values = []Value{key, t.index(table, key)}
	case iterator.kind == queryLoop:
		e := Value{at: t.add(step{op: opTake, a: iterator.at}, ""), types: tEntity | tNil}
		done, more = t.fork(condition{opSame, e, nilValue})
		values = append(values, e.narrowed(tEntity))
		for _, part := range iterator.parts {
			values = append(values, t.componentOf(e, part.component))
		}
	default:
		t.refuse("it loops with something other than ipairs, pairs or a query")
	}
	if more != nil {
		copy(more.variables[in.A+3:][:in.C], padded(values, in.C))
	}
	t.send(more, pc+2+back.Offset())
	t.send(done, pc+2)
}

// nextPlace translates the search for the next key of a table. See [vm.NextPlace].
func (t *translator) nextPlace(table, place Value) Value {
	const reason = "it calls pairs for something that is not a plain table"
	if table.types&tObject == 0 || t.host.classOf(table.sample) != nil {
		t.refuse(reason)
	}
	t.needOrder() // The block machine has no fuel.
	return numberIn(t.addOnce(step{op: opNextPlace, a: table.at, b: place.at}, reason))
}

// startLoop translates a call of ipairs or pairs. Its results are not Lua's, so only a for loop may get them.
func (t *translator) startLoop(kind formKind, list Value) []Value {
	switch {
	case !t.startsGenericFor():
		t.refuse("it calls ipairs or pairs outside the head of a for loop")
	case len(list.parts) > 0:
		t.refuse("it loops over a table that it has made")
	}
	return []Value{t.opaque(form{kind: kind}, list), nilValue, t.constantNumber(0)}
}

// startsGenericFor reports whether the present instruction is a call whose results a generic for loop takes. The parser
// puts those in hidden locals, from which they are moved to the loop's variables before the jump to its end.
func (t *translator) startsGenericFor() bool {
	const values = 3
	proto, jumpAt := t.fn.Proto, t.pc+values+1
	call, _ := vm.Fetch(proto, t.pc)
	if call.Op != lua.OP_CALL || call.C-1 != values || jumpAt >= len(proto.Code) {
		return false
	}
	jump, _ := vm.Fetch(proto, jumpAt)
	if jump.Op != lua.OP_JMP {
		return false
	}
	end, _ := vm.Fetch(proto, jumpAt+1+jump.Offset())
	return end.Op == lua.OP_TFORLOOP && end.A == call.A+values
}
