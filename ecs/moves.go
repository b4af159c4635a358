package ecs

// Before a Watcher compares values, it brings each shadow's rows into line with
// its table: old values follow their entities, and those with nowhere to go are
// the removals.

import "github.com/tickwire/tickwire/internal/scratch"

// A departure is an entity that is no longer in the row where it was last seen.
type departure struct {
	entity Entity
	from   *shadow
}

// An arrival is a run of rows with new entities, or one entity that came from
// another watched row.
type arrival struct {
	in         *shadow
	first, end int
	from       *shadow // nil for new entities
}

// findMoves empties the shadow's rows that now hold another entity, and gives
// the shadow the table's length.
func (w *Watcher) findMoves(s *shadow) {
	now, was := s.table.entities, len(s.entities)
	common := min(was, len(now))
	for first := 0; first < common; first += BlockRows {
		end := min(first+BlockRows, common)
		if sameBytes(s.entities[first:end], now[first:end]) {
			continue
		}
		for row := first; row < end; row++ {
			if s.entities[row] != now[row] {
				w.depart(s, row)
				w.arrivals = append(w.arrivals, arrival{in: s, first: row, end: row + 1})
			}
		}
	}
	for row := common; row < was; row++ {
		w.depart(s, row)
	}
	s.entities = append(s.entities[:common], make([]Entity, len(now)-common)...)
	for i := range s.columns {
		if col := &s.columns[i]; col.values && !col.slab.furnish(&col.column, len(now)) {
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
		if col := &s.columns[i]; col.values {
			stashed := col.stash.push(col.schema)
			w.stashed = append(w.stashed, stashed)
			col.schema.copyRow(col.stash.at(stashed), col.at(row))
			col.schema.forget(col.at(row))
		}
	}
}

// settleDepartures takes each departed entity's old values to where it is now,
// and reports those that have no place there.
func (w *Watcher) settleDepartures(v Visitor) {
	stashed := w.stashed
	for _, d := range w.departures {
		var to *shadow
		table, row := w.query.world.Locate(d.entity)
		if table != nil && int(table.id) < len(w.byTable) {
			to = w.byTable[table.id]
		}
		for i := range d.from.columns {
			c := d.from.columns[i].watched
			var old Record
			if c.values {
				old, stashed = c.stash.record(stashed[0]), stashed[1:]
			}
			if col := to.find(c); col == nil {
				v.Removed(d.entity, c.component, old, d.from.table)
			} else if c.values {
				col.schema.copyRow(col.at(row), old.row)
			}
		}
		if to != nil {
			to.entities[row] = d.entity
			w.arrivals = append(w.arrivals, arrival{to, row, row + 1, d.from})
		}
	}
	for _, c := range w.watched {
		c.stash.clear()
	}
	w.departures, w.stashed = scratch.Reset(w.departures), scratch.Reset(w.stashed)
}

func (w *Watcher) settleArrivals(v Visitor) {
	for _, a := range w.arrivals {
		for row := a.first; row < a.end; row++ {
			if a.from == nil && a.in.entities[row] != None {
				continue // it came from another row, and has an arrival of its own
			}
			table := a.in.table
			a.in.entities[row] = table.entities[row]
			for i := range a.in.columns {
				col := &a.in.columns[i]
				if a.from.find(col.watched) != nil {
					continue
				}
				now := table.Record(col.component, row)
				if col.values {
					col.schema.mirror(col.at(row), now.row)
				}
				v.Added(table.entities[row], col.component, now, table)
			}
		}
	}
	w.arrivals = scratch.Reset(w.arrivals)
}
