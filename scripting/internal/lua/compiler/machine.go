package compiler

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

// A machine is a program with the working memory to run it on one thread. It leaves out the steps that are unused.
type machine struct {
	slots   []slot  // by node
	uniform []*slot // the steps whose result is the same in every row, and so run once a tick
	varying []*slot
	stores  []store
	failed  *slot
}

func newMachine(p *program) *machine {
	m := &machine{slots: make([]slot, len(p.steps)), stores: p.stores}
	m.failed = &m.slots[p.failed]
	m.slots[all].mask.fill(true)
	lastUse, varies := p.lastUses(), make([]bool, len(p.steps))
	var spare []*numbers
	for n := all + 1; int(n) < len(p.steps); n++ {
		s, st := &m.slots[n], p.steps[n]
		if lastUse[n] == none {
			continue
		}
		*s = slot{step: st, x: &m.slots[st.a], y: &m.slots[st.b], where: &m.slots[st.c]}
		s.numberLoop, s.maskLoop = vectors.numbers[st.op], vectors.masks[st.op]
		if varies[n] = st.op == opLoad || st.op == opLoadBool || varies[st.a] || varies[st.b] || varies[st.c]; varies[n] {
			m.varying = append(m.varying, s)
		} else {
			m.uniform = append(m.uniform, s)
		}
		if last := len(spare) - 1; varies[n] && last >= 0 && !st.op.givesMask() {
			s.numbers, spare = spare[last], spare[:last]
		} else if !st.op.givesMask() {
			s.numbers = new(numbers)
		}
		for _, operand := range []node{st.a, st.b} {
			if lastUse[operand] == n && varies[operand] && m.slots[operand].numbers != nil {
				spare, lastUse[operand] = append(spare, m.slots[operand].numbers), -1
			}
		}
	}
	return m
}

// lastUses returns, for each node, the last step that needs it, or none if no store or failure depends on
// it.
func (p *program) lastUses() []node {
	end := node(len(p.steps))
	lastUse := make([]node, end)
	lastUse[p.failed] = end
	for _, s := range p.stores {
		lastUse[s.value] = end
	}
	for n := end - 1; n > all; n-- {
		if s := p.steps[n]; lastUse[n] != none {
			for _, operand := range []node{s.a, s.b, s.c} {
				lastUse[operand] = max(lastUse[operand], n)
			}
		}
	}
	return lastUse
}

// prepare calculates the uniform steps for one row, and copies their results to the given number of rows.
func (m *machine) prepare(in inputs, rows int) {
	for _, s := range m.uniform {
		switch s.op {
		case opConstant:
			s.numbers[0] = math.Float64frombits(s.bits)
		case opInput:
			s.numbers[0] = float64(in[s.bits].value.(lua.LNumber))
		default:
			s.run(block{rows: 1})
		}
		if s.op.givesMask() {
			s.mask.fill(s.mask[0]&1 != 0)
			continue
		}
		for i := 1; i < rows; i++ {
			s.numbers[i] = s.numbers[0]
		}
	}
}

// run calculates a block and writes the results back. If any row fails, run writes nothing and returns false.
func (m *machine) run(b block) (done bool) {
	for _, s := range m.varying {
		s.run(b)
	}
	if m.failed.mask.anyOfFirst(b.rows) {
		return false
	}
	for _, s := range m.stores {
		from := &m.slots[s.value]
		writeBack(s.field, b, from.numbers, &from.mask)
	}
	return true
}

func (m *mask) fill(set bool) {
	for i := range m {
		m[i] = -bit(set)
	}
}

func (m *mask) anyOfFirst(rows int) bool {
	for w := 0; w*64 < rows; w++ {
		if m[w]<<max(w*64+64-rows, 0) != 0 {
			return true
		}
	}
	return false
}
