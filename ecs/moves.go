package ecs

// Before a Watcher compares values, it reorders each shadow's rows to match the table. Old
// values move to their entities' new rows. A value that has no new row is reported as removed.

import (
	"math/bits"

	"github.com/tickwire/tickwire/internal/scratch"
)

// A departure is an entity that is no longer in the row where it was last seen.
type departure struct {
	entity Entity
	from   *shadow
}

// An arrival is a range of rows that hold new entities, or a single row whose entity came from
// another watched row.
type arrival struct {
	in         *shadow
	first, end int
	from       *shadow // nil for new entities
}

// findMoves records a departure and an arrival for each row whose entity has changed since the last look, and
// resizes the shadow to the table's length.
func (w *Watcher) findMoves(s *shadow) {
	now, was := s.table.entities, len(s.entities)
	common := min(was, len(now))
	for first := 0; first < common; first += BlockRows {
		moved := differingRows(address(&s.entities[first]), address(&now[first]), min(BlockRows, common-first), sizeOf[Entity]())
		for ; moved != 0; moved &= moved - 1 {
			row := first + bits.TrailingZeros64(moved)
			w.depart(s, row)
			w.arrivals = append(w.arrivals, arrival{in: s, first: row, end: row + 1})
		}
	}
	for row := common; row < was; row++ {
		w.depart(s, row)
	}
	s.entities = append(s.entities[:common], make([]Entity, len(now)-common)...)
	for i := range s.columns {
		col := &s.columns[i]
		if col.settled = false; !col.slab.assign(&col.column, len(now)) {
			col.reserve(common, len(now))
		}
	}
	if common < len(now) {
		w.arrivals = append(w.arrivals, arrival{in: s, first: common, end: len(now)})
	}
	s.version = s.table.version
}

func (w *Watcher) depart(s *shadow, row int) {
	w.departures = append(w.departures, departure{s.entities[row], s})
	s.entities[row] = None
	for i := range s.columns {
		col := &s.columns[i]
		departedRows := col.departed.push(col.schema)
		w.departedRows = append(w.departedRows, departedRows)
		col.schema.copyRow(col.departed.at(departedRows), col.at(row))
		col.schema.clearPointers(col.at(row))
	}
}

// settleDepartures copies each departed entity's old values to its new row, and reports the
// components that the entity has lost.
func (w *Watcher) settleDepartures(v Visitor) {
	departedRows := w.departedRows
	for _, d := range w.departures {
		var to *shadow
		table, row := w.query.world.Locate(d.entity)
		if table != nil && int(table.id) < len(w.byTable) {
			to = w.byTable[table.id]
		}
		for _, c := range d.from.watched {
			var old Record
			if c.values {
				old, departedRows = c.departed.record(departedRows[0]), departedRows[1:]
			}
			if i := to.find(c); i < 0 {
				v.Removed(d.entity, c.component, old, d.from.table)
			} else if c.values {
				to.columns[i].schema.copyRow(to.columns[i].at(row), old.row)
			}
		}
		if to != nil {
			to.entities[row] = d.entity
			w.arrivals = append(w.arrivals, arrival{to, row, row + 1, d.from})
		}
	}
	for _, c := range w.watched {
		c.departed.clear()
	}
	w.departures, w.departedRows = scratch.Reset(w.departures), scratch.Reset(w.departedRows)
}

func (w *Watcher) settleArrivals(v Visitor) {
	for _, a := range w.arrivals {
		for row := a.first; row < a.end; row++ {
			if a.from == nil && a.in.entities[row] != None {
				continue // it came from another row, and has an arrival of its own
			}
			table := a.in.table
			a.in.entities[row] = table.entities[row]
			for i, c := range a.in.watched {
				if a.from.find(c) >= 0 {
					continue
				}
				now := table.Peek(c.component, row)
				if c.values {
					now.schema.copyFields(a.in.columns[i].at(row), now.row)
				}
				v.Added(table.entities[row], c.component, now, table)
			}
		}
	}
	w.arrivals = scratch.Reset(w.arrivals)
}
