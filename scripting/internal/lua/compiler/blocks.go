package compiler

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// A block is a run of rows of one table.
type block struct {
	table       *ecs.Table
	first, rows int
}

// A blockMachine runs a program that is not ordered for a block at a time. It passes over the steps once. The rows
// that take a jump wait at its target, and a step that no row reaches is skipped.
type blockMachine struct {
	row     *rowMachine // runs the steps that have no loop of their own
	slots   []slot      // by step
	columns []*numbers  // by register
	uniform []register  // the registers of the program's code that are the same in every row
	limit   *numbers    // numeric.SafeLimit
	spare   *numbers

	block
	active mask // the rows that have reached the present step
	holds  mask // the outcome of the latest test
}

// A slot is a step with the memory that it works on.
type slot struct {
	*step
	out, x, y  *numbers
	waiting    mask // the rows that have jumped here
	isTarget   bool // some step may jump here
	isFirst    bool // no earlier step sets the same register
	isUniform  bool // the operand a is the same in every row
	numberLoop numberLoop
	maskLoop   maskLoop
}

func newBlockMachine(row *rowMachine) *blockMachine {
	p := row.program
	m := &blockMachine{row: row, slots: make([]slot, len(p.code)), columns: make([]*numbers, len(p.registers))}
	m.limit, m.spare = new(numbers), new(numbers)
	m.limit.fill(numeric.SafeLimit)
	lastUse := make([]int, len(p.registers))
	for pc, s := range p.code {
		s.reads(func(r register) {
			if lastUse[r] = pc; p.uniform[r] && m.columns[r] == nil {
				m.columns[r], m.uniform = new(numbers), append(m.uniform, r)
			}
		})
	}
	// Registers share columns, so that a program's numbers stay in the fastest cache.
	var free []*numbers
	for pc, s := range p.code {
		isFirst := m.columns[s.out] == nil
		for r := s.out; isFirst && r < s.out+s.results(); r++ {
			if len(free) == 0 {
				free = append(free, new(numbers))
			}
			m.columns[r], free = free[len(free)-1], free[:len(free)-1]
		}
		m.slots[pc] = slot{
			step: s, out: m.columns[s.out], x: m.columns[s.a], y: m.columns[s.b], isFirst: isFirst, isUniform: p.uniform[s.a],
			numberLoop: vectors.numbers[s.op], maskLoop: vectors.masks[s.op],
		}
		s.reads(func(r register) {
			if lastUse[r] == pc && !p.uniform[r] {
				free, lastUse[r] = append(free, m.columns[r]), -1
			}
		})
	}
	for _, s := range p.code {
		if s.op.mayJump() {
			m.slots[s.target].isTarget = true
		}
	}
	return m
}

// prepare takes the registers that are the same in every row from the row machine, which must have been prepared.
func (m *blockMachine) prepare() {
	for _, r := range m.uniform {
		if x := m.row.registers[r]; !isSame(m.columns[r][0], x) {
			m.columns[r].fill(x)
		}
	}
}

// run runs the program for a block, and returns how many rows come before the first that has taken an exit. It
// stores the results of only those rows.
func (m *blockMachine) run(b block) (done int) {
	m.block, m.active = b, firstRows(b.rows)
	m.row.table, m.row.objects, m.row.fuel = b.table, m.row.objects[:m.row.lasting], math.MaxInt64
	finish := m.row.finish
	for pc := range m.slots[:finish] {
		s := &m.slots[pc]
		if s.isTarget {
			m.resume(s)
		}
		switch {
		case m.active.isEmpty():
		case s.numberLoop != nil:
			s.numberLoop(s.out, s.x, s.y, m.rows)
		default:
			m.execute(s)
		}
	}
	m.resume(&m.slots[finish])
	if b.rows = m.active.leading(); b.rows > 0 {
		for pc := finish; m.slots[pc].op == opStore; pc++ {
			writeBack(m.slots[pc].field, b, m.slots[pc].y)
		}
	}
	return b.rows
}

// resume activates the rows that wait at a step.
func (m *blockMachine) resume(s *slot) {
	for w := range m.active {
		m.active[w] |= s.waiting[w]
	}
	s.waiting = mask{}
}

// execute runs a step that has no vector loop for numbers. Only a move has to keep to the active rows, since no other
// step shares its register.
func (m *blockMachine) execute(s *slot) {
	switch {
	case s.op == opMove && s.isFirst:
		copy(s.out[:m.rows], s.x[:])
	case s.op == opMove:
		blend(s.out, s.x, &m.active, m.rows)
	case s.op == opJump:
		m.jump(s, &m.active, true)
	case s.op.isTest():
		m.test(s)
		m.jump(s, &m.holds, s.when)
	case s.op == opLoad && load(s.out, s.field, m.block):
	case s.op == opLookup && s.isUniform:
		m.gather(s)
	case s.op.isArithmetic() && calculate(s.op, s.out[:m.rows], s.x[:], s.y[:]):
	default:
		m.runByRow(s, m.active)
	}
}

// jump sends the active rows whose bit in a mask equals when to a step's target. The rows that go to an exit never
// come back.
func (m *blockMachine) jump(s *slot, rows *mask, when bool) {
	waiting, inverted := &m.slots[s.target].waiting, -bit(!when)
	for w := range rows {
		leaving := (rows[w] ^ inverted) & m.active[w]
		waiting[w] |= leaving
		m.active[w] &^= leaving
	}
}

// test sets m.holds.
func (m *blockMachine) test(s *slot) {
	switch {
	case s.maskLoop != nil:
		s.maskLoop(&m.holds, s.x, s.y, m.rows)
	case s.op == opIsSafe && vectors.blend != nil:
		vectors.numbers[opAbs](m.spare, s.x, s.x, m.rows)
		vectors.masks[opLess](&m.holds, m.spare, m.limit, m.rows)
	default:
		m.holds = compare(s.op, s.x[:m.rows], s.y[:])
	}
}

// gather runs a lookup in one table for all rows. It has a quick way for a list of numbers or bools.
func (m *blockMachine) gather(s *slot) {
	others := m.active
	if table, isTable := m.row.object(s.x[0]).(*lua.LTable); isTable {
		others = gatherItems(s.out, vm.Items(table), s.y, &m.active)
	}
	m.runByRow(s, others)
}

// runByRow runs a step for some rows in turn.
func (m *blockMachine) runByRow(s *slot, rows mask) {
	for i := range rows.rows {
		var succeeded bool
		switch m.row.row = m.first + i; s.op {
		case opLookup:
			s.out[i], succeeded = m.row.lookUp(s.x[i], s.y[i])
		case opNative:
			succeeded = m.callNative(s.step, i)
		default:
			s.out[i], succeeded = m.row.evaluate(s.step, s.x[i], s.y[i])
		}
		m.active[i/64] &^= bit(!succeeded) << (i % 64) // A row exits by leaving the mask.
	}
}

func (m *blockMachine) callNative(s *step, i int) (succeeded bool) {
	for _, r := range s.native.arguments {
		m.row.registers[r] = m.columns[r][i]
	}
	succeeded = m.row.callNative(s)
	for r := s.out; r < s.out+s.results(); r++ {
		m.columns[r][i] = m.row.registers[r]
	}
	return succeeded
}
