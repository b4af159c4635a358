package compiler

// A compiled function writes only its own entity's fields, and reads no other entity's.
// So the parts of a query can run in any order, on any thread.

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

// A split runs one program over a query, on several threads if the query is large.
type split struct {
	program  *program
	team     parallel.Team
	machines []*machine // by thread
	parts    []part
}

// A part is a stretch of one table's rows.
type part struct {
	block
	failed [partBlocks]bool
}

// run runs the program on every block, and then passes the blocks that failed to interpret, in order.
func (s *split) run(query *ecs.Query, in inputs, interpret func([]ecs.Entity)) {
	rows := s.cut(query)
	threads := parallel.Threads(rows / minThreadRows)
	for len(s.machines) < threads {
		s.machines = append(s.machines, newMachine(s.program))
	}
	for _, m := range s.machines[:threads] {
		m.prepare(in, min(rows, blockRows))
	}
	s.team.Run(s, len(s.parts), threads)
	for _, p := range s.parts {
		for n, failed := range p.failed {
			if failed {
				b := p.blockAt(n)
				interpret(b.table.Entities()[b.first : b.first+b.rows])
			}
		}
	}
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
		if !s.machines[thread].run(p.blockAt(n)) {
			p.failed[n] = true
		}
	}
}

func (p *part) blockAt(n int) block {
	row := n * blockRows
	return block{p.table, p.first + row, min(blockRows, p.rows-row)}
}
