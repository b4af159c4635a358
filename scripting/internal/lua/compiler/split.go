package compiler

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/parallel"
)

const (
	// partBlocks is how many blocks a thread takes at a time.
	partBlocks = 16
	partRows   = partBlocks * blockRows
	// minThreadRows is roughly how many rows a thread must get for the work to outweigh the cost of waking the
	// thread.
	minThreadRows = 15_000
)

// A split runs a program over a query, on several threads if the query is large. The program must be neither ordered
// nor entangled, so that its rows can run in any order.
type split struct {
	team     parallel.Team
	machines []*blockMachine // by thread
	parts    []part
}

// A part is a stretch of one table's rows.
type part struct {
	block
	done [partBlocks]int // how many rows of each block have been run
}

// run runs the kernel's program on every block. It appends the entities that are still to be run to left, in order.
func (s *split) run(k *Kernel, left []ecs.Entity) []ecs.Entity {
	rows := s.cut(k.query)
	threads := parallel.Threads(rows / minThreadRows)
	for len(s.machines) < threads {
		s.machines = append(s.machines, newBlockMachine(newRowMachine(k.program, k.host)))
	}
	for _, m := range s.machines[:threads] {
		m.row.prepare(nil, k.inputs)
		m.prepare()
	}
	s.team.Run(s, len(s.parts), threads)
	before := len(left)
	for i := range s.parts {
		p := &s.parts[i]
		k.program.noteStores(p.table)
		for n := 0; n*blockRows < p.rows; n++ {
			b := p.blockAt(n)
			left = append(left, b.table.Entities()[b.first+p.done[n]:b.first+b.rows]...)
		}
	}
	k.history.compiled(rows - (len(left) - before))
	return left
}

func (s *split) cut(query *ecs.Query) (rows int) {
	s.parts = s.parts[:0]
	for table := range query.Tables() {
		for first := 0; first < table.Len(); first += partRows {
			s.parts = append(s.parts, part{block: block{table, first, min(partRows, table.Len()-first)}})
		}
		rows += table.Len()
	}
	return rows
}

// Do runs one part.
func (s *split) Do(number, thread int) {
	p := &s.parts[number]
	for n := 0; n*blockRows < p.rows; n++ {
		p.done[n] = s.machines[thread].run(p.blockAt(n))
	}
}

func (p *part) blockAt(n int) block {
	row := n * blockRows
	return block{p.table, p.first + row, min(blockRows, p.rows-row)}
}
