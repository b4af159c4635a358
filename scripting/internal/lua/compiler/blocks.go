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
}

// A slot is a step with the memory that it works on.
type slot struct {
	*step
	out, x, y  *numbers
	waiting    mask // the rows that have jumped here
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
		if s := &m.slots[pc]; m.resume(s) {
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

// resume activates the rows that wait at a step, and reports whether any row is active.
func (m *blockMachine) resume(s *slot) bool {
	var union uint64
	for w := range m.active {
		m.active[w] |= s.waiting[w]
		s.waiting[w], union = 0, union|m.active[w]
	}
	return union != 0
}

// execute runs a step. Only a move has to keep to the active rows, since no other step shares its register.
func (m *blockMachine) execute(s *slot) {
	switch {
	case s.numberLoop != nil:
		s.numberLoop(s.out, s.x, s.y, m.rows)
	case s.op == opMove && s.isFirst:
		copy(s.out[:m.rows], s.x[:])
	case s.op == opMove:
		blend(s.out, s.x, &m.active, m.rows)
	case s.op == opJump:
		m.jump(s, m.active)
	case s.op.isTest():
		outcome := m.test(s)
		if !s.when {
			for w := range outcome {
				outcome[w] = ^outcome[w]
			}
		}
		m.jump(s, outcome)
	case s.op == opLoad && load(s.out, s.field, m.block):
	case s.op == opLookup && s.isUniform:
		m.gather(s)
	case s.op.isArithmetic() && calculate(s.op, s.out[:m.rows], s.x[:], s.y[:]):
	default:
		m.runByRow(s, m.active)
	}
}

// jump sends those of some rows that are active to a step's target. The rows that go to an exit never come back.
func (m *blockMachine) jump(s *slot, rows mask) {
	waiting := &m.slots[s.target].waiting
	for w := range rows {
		waiting[w] |= rows[w] & m.active[w]
		m.active[w] &^= rows[w]
	}
}

// test returns the rows in which a test holds. A vector loop's result would escape to the heap, so the loop borrows
// the step's mask of waiting rows, which resume has emptied.
func (m *blockMachine) test(s *slot) (holds mask) {
	switch {
	case s.maskLoop != nil:
		s.maskLoop(&s.waiting, s.x, s.y, m.rows)
	case s.op == opIsSafe && vectors.blend != nil:
		vectors.numbers[opAbs](m.spare, s.x, s.x, m.rows)
		vectors.masks[opLess](&s.waiting, m.spare, m.limit, m.rows)
	default:
		return compare(s.op, s.x[:m.rows], s.y[:])
	}
	holds, s.waiting = s.waiting, mask{}
	return holds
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
