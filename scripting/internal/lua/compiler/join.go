package compiler

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// A condition is a test of one or two values.
type condition struct {
	op   op
	a, b Value
}

func truthy(v Value) condition { return condition{op: opTruthy, a: v} }

// decide returns the outcome of a condition, if it is the same in every row and every run.
func (t *translator) decide(c condition) (holds, isKnown bool) {
	x, xIsFixed := t.fixedValue(c.a).(lua.LNumber)
	y, yIsFixed := t.fixedValue(c.b).(lua.LNumber)
	switch c.op {
	case opLess:
		return x < y, xIsFixed && yIsFixed
	case opLessEqual:
		return x <= y, xIsFixed && yIsFixed
	case opEqual:
		return x == y, xIsFixed && yIsFixed
	case opIsSafe:
		return numeric.IsSafe(float64(x)), xIsFixed
	case opTruthy:
		return c.a.types&tFalsy == 0, c.a.types&tFalsy == 0 || c.a.types.within(tFalsy)
	case opIsEntity:
		return c.a.types == tEntity, c.a.types == tEntity || c.a.types&tEntity == 0
	}
	bothFixed := t.fixedValue(c.a) != nil && t.fixedValue(c.b) != nil
	return c.a.at == c.b.at, c.a.at == c.b.at || bothFixed || c.a.types&c.b.types == 0
}

// fork splits the present path by a condition. It returns nil for an arm that no row can take.
func (t *translator) fork(c condition) (yes, no *path) {
	if holds, isKnown := t.decide(c); isKnown && holds {
		return t.path, nil
	} else if isKnown {
		return nil, t.path
	}
	g := t.segment
	t.place(g)
	g.test, g.taken, g.next = step{op: c.op, a: c.a.at, b: c.b.at}, newSegment(g), newSegment(g)
	return &path{g.taken, slices.Clone(t.variables), t.top, t.held}, &path{g.next, slices.Clone(t.variables), t.top, t.held}
}

// choose returns a value that is a where a condition holds, and b elsewhere.
func (t *translator) choose(c condition, a, b Value) Value {
	yes, no := t.fork(c)
	switch {
	case no == nil:
		return a
	case yes == nil:
		return b
	}
	yes.variables, no.variables = []Value{a}, []Value{b}
	after := t.join([]*path{yes, no})
	t.segment = after.segment
	return after.variables[0]
}

// send lets a path, unless it is nil, continue at an instruction.
func (t *translator) send(p *path, pc int) {
	switch {
	case p == nil:
	case pc > t.pc:
		t.arriving[pc] = append(t.arriving[pc], p)
	default:
		t.repeatLoop(p, t.loops[pc], pc)
	}
}

// join merges paths into one. A variable that differs between them gets a new register, which each path sets.
func (t *translator) join(paths []*path) *path {
	if len(paths) == 1 {
		return paths[0]
	}
	count, dominator := len(paths[0].variables), paths[0].segment
	for _, p := range paths {
		count, dominator = min(count, len(p.variables)), commonDominator(dominator, p.segment)
	}
	state := func(p *path) []Value { return slices.Concat(p.variables[:count], t.allHeld(p)) }
	merged := state(paths[0])
	for _, p := range paths[1:] {
		for i, v := range state(p) {
			merged[i] = widen(merged[i], v)
		}
	}
	after, first := newSegment(dominator), t.settle(merged)
	for _, p := range paths {
		t.leaveFor(after, p.segment, moves(merged, state(p), first))
	}
	return &path{segment: after, variables: merged[:count:count], held: merged[count:]}
}

// settle gives the unsettled values and parts new registers, and returns the first of those.
func (t *translator) settle(values []Value) (first register) {
	first = register(len(t.registers))
	for i, v := range values {
		values[i] = v.mapRegisters(func(r register) register {
			if r == unsettled {
				return t.newRegister()
			}
			return r
		})
	}
	return first
}

// moves returns the steps that copy values into those registers of to that settle has made, from first on.
func moves(to, from []Value, first register) (steps []step) {
	for i, v := range to[:min(len(to), len(from))] {
		if v.at >= first && v.at != from[i].at {
			steps = append(steps, step{op: opMove, out: v.at, a: from[i].at})
		}
		steps = append(steps, moves(v.parts, from[i].parts, first)...)
	}
	return steps
}

// leaveFor ends a segment with some steps, and lets it lead to another.
func (t *translator) leaveFor(to, from *segment, steps []step) {
	for _, s := range steps {
		t.emitIn(from, s)
	}
	from.next = to
}
