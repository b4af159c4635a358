package ecs

import (
	"sync/atomic"

	"github.com/tickwire/tickwire/internal/parallel"
)

const (
	// partRows is small enough to share work evenly, and large enough that handing out
	// a part costs next to nothing.
	partRows = 8192
	// minParallelRows is roughly the number of rows at which a second thread saves more time
	// than waking it costs.
	minParallelRows = 30_000
)

// Part is a range of rows of one table: all rows in a loop over Tables, and some of them in a
// Parallel loop. The methods of Part count rows from the start of the range.
type Part struct {
	*Table
	first, end int
}

func (t *Table) whole() Part { return Part{t, 0, t.Len()} }

// First returns the row of the Table at which the part starts.
func (p Part) First() int { return p.first }

// Len returns the number of rows.
func (p Part) Len() int { return p.end - p.first }

// Entities returns the entity of each row. Do not change the slice.
func (p Part) Entities() []Entity { return p.entities[p.first:p.end:p.end] }

// Record returns the value of c, which the table must have, in one row.
func (p Part) Record(c *Component, row int) Record {
	_ = p.Entities()[row]
	return p.Table.Record(c, p.first+row)
}

// rows returns the T of each row of a part whose table has a T.
func (m Map[T]) rows(p Part) []T { return m.Column(p.Table)[p.first:p.end:p.end] }

// A partTyper is a typed query: it turns a part into the T that its loops get.
type partTyper[T any] interface{ typed(Part) T }

// A splitter runs a query's Parallel loops. It reuses one split from loop to loop. A loop that
// overlaps another loop of the same query allocates its own split.
type splitter[T any] struct{ idle atomic.Pointer[split[T]] }

// A split holds the state of one Parallel loop.
type split[T any] struct {
	team  parallel.Team
	parts []Part
	query partTyper[T]
	body  func(T)
}

func (sp *splitter[T]) run(q *Query, typer partTyper[T], body func(T)) {
	s := sp.idle.Swap(nil)
	if s == nil {
		s = &split[T]{query: typer}
	}
	defer sp.idle.Store(s)
	s.body = body
	threads := 1
	if rows := s.cut(q.matching()); rows >= minParallelRows {
		threads = parallel.Threads(len(s.parts))
	}
	q.world.Freeze(func() { s.team.Run(s, len(s.parts), threads) })
}

// cut divides tables into parts, and returns the number of rows.
func (s *split[T]) cut(tables []*Table) (rows int) {
	s.parts = s.parts[:0]
	for _, t := range tables {
		for first := 0; first < t.Len(); first += partRows {
			s.parts = append(s.parts, Part{t, first, min(first+partRows, t.Len())})
		}
		rows += t.Len()
	}
	return rows
}

func (s *split[T]) Do(part, _ int) { s.body(s.query.typed(s.parts[part])) }
