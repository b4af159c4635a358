package compiler

import (
	"math"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// A node is the index of a step, and stands for the step's result: one number or one mask bit for each row of a
// block.
type node int32

// The nodes that every program starts with.
const (
	none node = iota // the empty mask; also stands for an operand that is not there
	all              // the full mask
)

type op uint8

const (
	// Steps that give a mask.
	opNone op = iota
	opAll
	opLoadBool
	opAnd
	opOr
	opAndNot
	opLess
	opLessEqual
	opEqual

	// Steps that give numbers.
	opConstant
	opInput
	opLoad
	opAdd
	opSubtract
	opMultiply
	opDivide
	opModulo
	opPower
	opNegate
	opAbs
	opSqrt
	opMin
	opMax
	opCall
	opToFloat
	opToInt
	opSelect
)

func (o op) givesMask() bool { return o < opConstant }

// A step is an operation on the results of earlier steps.
type step struct {
	op      op
	a, b, c node
	bits    uint64 // opConstant: the number; opInput: which input
	field   field  // opLoad, opLoadBool
	pure    *numeric.Pure
}

type field struct {
	component *ecs.Component
	*ecs.Field
}

// A store is a field's value after the function has run.
type store struct {
	field
	value node
}

// A program is a list of steps in an order in which they can run. Its methods add steps. They reuse an
// equal step that exists already, and add no step for a trivial result.
type program struct {
	steps  []step
	known  map[step]node
	stores []store
	failed node // the rows that only the interpreter can deal with
}

func newProgram() *program {
	return &program{steps: []step{none: {op: opNone}, all: {op: opAll}}, known: map[step]node{}}
}

func (p *program) add(s step) node {
	n, isKnown := p.known[s]
	if !isKnown {
		n = node(len(p.steps))
		p.steps, p.known[s] = append(p.steps, s), n
	}
	return n
}

func (p *program) apply(o op, a, b node) node { return p.add(step{op: o, a: a, b: b}) }

func (p *program) constant(x float64) node {
	return p.add(step{op: opConstant, bits: math.Float64bits(x)})
}

func (p *program) and(a, b node) node {
	switch {
	case a == none || b == none:
		return none
	case a == all || a == b:
		return b
	case b == all:
		return a
	}
	return p.apply(opAnd, a, b)
}

func (p *program) andNot(a, b node) node {
	switch {
	case a == none || b == all || a == b:
		return none
	case b == none:
		return a
	}
	return p.apply(opAndNot, a, b)
}

func (p *program) not(a node) node { return p.andNot(all, a) }

func (p *program) or(a, b node) node {
	switch {
	case a == all || b == none || a == b:
		return a
	case b == all || a == none:
		return b
	}
	// The union of the two arms of a branch is the mask of the rows that reached the branch.
	for _, arms := range [][2]node{{a, b}, {b, a}} {
		if s := p.steps[arms[1]]; s.op == opAndNot && p.and(s.a, s.b) == arms[0] {
			return s.a
		}
	}
	return p.apply(opOr, a, b)
}

// choose returns a node that is a in the rows of mask and b in the other rows. Either a and b are both masks, or
// they are both numbers.
func (p *program) choose(mask, a, b node) node {
	switch {
	case mask == all || a == b:
		return a
	case mask == none:
		return b
	case p.steps[a].op.givesMask():
		return p.or(p.and(mask, a), p.andNot(b, mask))
	}
	return p.add(step{op: opSelect, a: a, b: b, c: mask})
}

func (p *program) isNaN(x node) node { return p.not(p.apply(opEqual, x, x)) }

// fail marks rows as failed. A block that has a failed row is left to the interpreter.
func (p *program) fail(rows node) { p.failed = p.or(p.failed, rows) }

// read returns a field's value at this point of the function.
func (p *program) read(f field) node {
	for _, s := range p.stores {
		if s.field == f {
			return s.value
		}
	}
	if f.Kind == ecs.Bool {
		return p.add(step{op: opLoadBool, field: f})
	}
	return p.add(step{op: opLoad, field: f})
}

// write sets a field in some rows, as Record.Set would.
func (p *program) write(f field, rows, value node) {
	switch f.Kind {
	case ecs.Float:
		value = p.apply(opToFloat, value, none)
	case ecs.Int:
		whole := p.apply(opToInt, value, none)
		p.fail(p.andNot(rows, p.apply(opEqual, whole, value)))
		value = whole
	}
	value = p.choose(rows, value, p.read(f))
	for i := range p.stores {
		if p.stores[i].field == f {
			p.stores[i].value = value
			return
		}
	}
	p.stores = append(p.stores, store{f, value})
}

// finish adds the last check: no NaN is written back.
func (p *program) finish() {
	for _, s := range p.stores {
		if s.Kind == ecs.Float || s.Kind == ecs.Double {
			p.fail(p.isNaN(s.value))
		}
	}
}
