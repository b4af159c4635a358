package compiler

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// returned is what rowMachine.run gives for a row that has taken no exit.
const returned = -1

// A rowMachine runs a program for one row at a time.
type rowMachine struct {
	*program
	host      *Host
	world     *ecs.World
	registers []float64
	call      Call

	objects []lua.LValue // the program's constants, then the inputs, and then what the row has looked up
	lasting int          // how many of the objects are constants and inputs
	lists   []uint32     // the row's lists of entities, by their indexes

	found  located      // the entity that was located last
	floats []floatCells // by field
	table  *ecs.Table
	row    int
	fuel   int64   // how many more instructions the row's loops and natives may stand for
	writes []write // what the row has overwritten
}

func newRowMachine(p *program, host *Host) *rowMachine {
	m := &rowMachine{program: p, host: host, world: host.World, registers: slices.Clone(p.registers), objects: slices.Clone(p.objects)}
	m.call.m, m.lasting, m.floats = m, len(m.objects), make([]floatCells, len(p.fields))
	return m
}

// prepare sets the registers that are the same in every row.
func (m *rowMachine) prepare(L *lua.LState, in inputs) {
	m.call.L, m.objects, m.found = L, m.objects[:len(m.program.objects)], located{}
	clear(m.floats)
	for _, input := range in {
		if input.at != none {
			m.registers[input.at] = m.box(input.value)
		}
	}
	m.lasting = len(m.objects)
	m.execute(m.prologue)
}

// release lets go of what the last rows have looked up, and of the memory that a rare long loop has taken.
func (m *rowMachine) release() {
	if spare := m.objects[m.lasting:cap(m.objects)]; len(spare) > 16*blockRows {
		m.objects = slices.Clone(m.objects[:m.lasting])
	} else {
		clear(spare)
	}
	m.lists, m.writes = scratch.Reset(m.lists), scratch.Reset(m.writes)
}

// run runs the program for one row, and returns the number of the exit that the row has taken, or returned.
func (m *rowMachine) run(table *ecs.Table, row int, fuel int64) (exit int) {
	m.table, m.row, m.fuel = table, row, fuel
	m.objects, m.lists, m.writes = m.objects[:m.lasting], m.lists[:0], m.writes[:0]
	if exit = m.execute(m.code); exit != returned {
		m.undo()
	}
	return exit
}

// execute has the commonest steps written out, which saves each of them a call.
func (m *rowMachine) execute(code []*step) (exit int) {
	r := m.registers
	for pc := 0; uint(pc) < uint(len(code)); {
		s := code[pc]
		pc++
		x, y := r[s.a], r[s.b]
		var holds bool
		switch s.op {
		case opAdd:
			r[s.out] = numeric.Unsigned(x + y)
			continue
		case opSubtract:
			r[s.out] = numeric.Unsigned(x - y)
			continue
		case opMultiply:
			r[s.out] = numeric.Unsigned(x * y)
			continue
		case opDivide:
			r[s.out] = numeric.Unsigned(x / y)
			continue
		case opSignedAdd:
			r[s.out] = x + y
			continue
		case opSignedSubtract:
			r[s.out] = x - y
			continue
		case opSignedMultiply:
			r[s.out] = x * y
			continue
		case opSignedDivide:
			r[s.out] = x / y
			continue
		case opSqrt:
			r[s.out] = math.Sqrt(x)
			continue
		case opMove:
			r[s.out] = x
			continue
		case opEntity:
			r[s.out] = listed(m.listIn(x), y)
			continue
		case opRead:
			if !isSame(x, m.found.box) {
				m.find(x)
			}
			if floats := &m.floats[s.field.number]; floats.table == m.found.table && floats.table != nil {
				r[s.out] = float64(*floats.At(m.found.row))
				continue
			}
			r[s.out], holds = m.evaluate(s, x, y)
		case opLess:
			holds = x < y
		case opLessEqual:
			holds = x <= y
		case opEqual:
			holds = x == y
		case opSame:
			holds = isSame(x, y)
		case opTruthy:
			holds = isTruthy(x)
		case opIsSafe:
			holds = numeric.IsSafe(x)
		case opIsEntity:
			holds = hasTag(x, tagEntity)
		case opJump:
		case opRepeat:
			m.fuel -= int64(s.n)
			holds = m.fuel >= 0
		case opNative:
			holds = m.callNative(s)
		case opWrite:
			holds = m.write(m.entity(x), s.field, y)
		case opStore:
			holds = m.write(m.table.Entities()[m.row], s.field, y)
		case opExit:
			return int(s.n)
		case opReturn:
			return returned
		default:
			r[s.out], holds = m.evaluate(s, x, y)
		}
		if holds == s.when {
			pc = int(s.target)
		}
	}
	return returned
}

func (m *rowMachine) callNative(s *step) (succeeded bool) {
	c, n := &m.call, s.native
	c.In, c.Out = c.In[:0], m.registers[s.out:][:n.Results]
	for _, argument := range n.arguments {
		c.In = append(c.In, m.registers[argument])
	}
	return n.Run(c) && m.fuel >= 0
}
