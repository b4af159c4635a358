package compiler

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// A loop is an instruction that a later one jumps back to.
type loop struct {
	head         *segment // nil until a path has entered the loop
	variables    []Value  // at the start of each round
	first        register // the registers from here on among variables are set anew for each round
	instructions int      // translator.instructions at the start
}

// A loopVariable names a variable at the start of a loop, in the same way in every pass.
type loopVariable struct {
	site         string
	pc, variable int
}

func findLoops(proto *lua.FunctionProto) map[int]*loop {
	loops := map[int]*loop{}
	for pc := range proto.Code {
		if in, _ := vm.Fetch(proto, pc); (in.Op == lua.OP_JMP || in.Op == lua.OP_FORLOOP) && in.Offset() < 0 {
			loops[pc+1+in.Offset()] = &loop{}
		}
	}
	return loops
}

// enterLoop starts a loop at the present instruction. What the loop changes is not known yet. So the first pass
// assumes that it changes nothing, and repeatLoop notes in findings.carried where an assumption was wrong.
func (t *translator) enterLoop() {
	before := slices.Clone(t.variables)
	for i, v := range before {
		if carried, changes := t.carried[loopVariable{t.site, t.pc, i}]; changes {
			t.variables[i] = widen(v, inRegistersOf(v, carried))
		}
	}
	l := t.loops[t.pc]
	l.head, l.first = newSegment(t.segment), t.settle(t.variables)
	l.variables, l.instructions = slices.Clone(t.variables), t.instructions
	t.leaveFor(l.head, t.segment, moves(l.variables, before, l.first))
	t.segment = l.head
}

// inRegistersOf brings a value from an earlier pass into this one. Where it is settled, it gets the registers of v.
func inRegistersOf(v, earlier Value) Value {
	if !earlier.isShapedLike(v) {
		earlier.parts = earlier.mapRegisters(func(register) register { return unsettled }).parts
	} else {
		earlier.parts = slices.Clone(earlier.parts)
		for i, part := range earlier.parts {
			earlier.parts[i] = inRegistersOf(v.parts[i], part)
		}
	}
	if earlier.at != unsettled {
		earlier.at = v.at
	}
	return earlier
}

// repeatLoop lets a path start another round of the loop at pc.
func (t *translator) repeatLoop(p *path, l *loop, pc int) {
	t.needOrder()
	if l.head == nil {
		panic(t.obstacle("it jumps into a loop"))
	}
	for i, v := range l.variables[:min(len(l.variables), len(p.variables))] {
		if wider := widen(v, p.variables[i]); !l.covers(v, wider) {
			t.grown, t.carried[loopVariable{t.site, pc, i}] = true, wider.mapRegisters(func(r register) register {
				if r >= l.first {
					return unsettled
				}
				return r
			})
		}
	}
	var steps []step
	copies := moves(l.variables, p.variables, l.first)
	for i, s := range copies { // A register that an earlier move overwrites is saved first.
		if slices.ContainsFunc(copies[:i], func(earlier step) bool { return earlier.out == s.a }) {
			copies[i].a = t.newRegister()
			steps = append(steps, step{op: opMove, out: copies[i].a, a: s.a})
		}
	}
	g := p.segment
	t.place(g)
	t.leaveFor(newSegment(g), g, append(steps, copies...))
	// A round costs at most the instructions that have been translated since its start.
	g.test, g.taken = step{op: opRepeat, n: int32(t.instructions-l.instructions) + 1}, l.head
	t.emitIn(g.next, step{op: opJump, target: t.newExit("its loop runs too long")})
}

// covers reports whether the loop's variable v can hold whatever wider can.
func (l *loop) covers(v, wider Value) bool {
	return v.types == wider.types && v.unshared == wider.unshared && v.isShapedLike(wider) &&
		(v.at >= l.first || v.at == wider.at) && slices.EqualFunc(v.parts, wider.parts, l.covers)
}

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

// iterate translates the TFORLOOP at pc, which ends a generic for loop.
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
	case iterator.kind == itemLoop && v[1].kind == itemLoop && v[2].kind == counter:
		v[2].at = t.apply(opAdd, t.present(v[2]).at, t.constantNumber(1).at)
		list, i := iterator.parts[0], numberIn(v[2].at)
		values = []Value{i, t.index(list, i)}
		if list.kind == listField { // The loop goes on past an entity that is gone.
			done, more = t.fork(condition{opLess, t.length(list), i})
		} else {
			done, more = t.fork(condition{opSame, values[1], nilValue})
			values[1] = values[1].narrowed(^tNil)
		}
	case iterator.kind == queryLoop:
		e := Value{at: t.add(step{op: opTake, a: iterator.at}, ""), types: tEntity | tNil}
		done, more = t.fork(condition{opSame, e, nilValue})
		values = append(values, e.narrowed(tEntity))
		for _, part := range iterator.parts {
			values = append(values, t.componentOf(e, part.component))
		}
	default:
		t.refuse("it loops with something other than ipairs or a query")
	}
	if more != nil {
		copy(more.variables[in.A+3:][:in.C], padded(values, in.C))
	}
	t.send(more, pc+2+back.Offset())
	t.send(done, pc+2)
}

// ipairs returns what that function returns.
func (t *translator) ipairs(list Value) []Value {
	start := Value{at: t.constantNumber(0).at, types: tForm, form: form{kind: counter}}
	list.unshared = false
	if len(list.parts) > 0 {
		t.refuse("it loops over a table that it has made")
	}
	return []Value{t.opaque(form{kind: itemLoop}, list), t.opaque(form{kind: itemLoop}, list), start}
}
