package compiler

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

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
	if l.head == nil || commonDominator(l.head, p.segment) != l.head { // Such a path lacks what the head relies on.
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
