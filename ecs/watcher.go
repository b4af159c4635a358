package ecs

import (
	"slices"

	"github.com/tickwire/tickwire/internal/scratch"
)

// Watch says what a Watcher looks at.
type Watch struct {
	// Filter selects the entities. One that starts or stops matching gains or
	// loses all its watched components, as far as the watcher can tell.
	Filter Filter
	// Values are the components whose adding, changing and removal is reported.
	Values []*Component
	// Presence are further components of which only adding and removal is reported.
	Presence []*Component
}

// Visitor hears what a Watcher finds: every removal, then every addition, then
// every change. It must not edit the world. Records are valid during the call.
type Visitor interface {
	// Removed reports the value and table that the entity had at the last look.
	// For a component under Presence, old is not valid.
	Removed(e Entity, c *Component, old Record, from *Table)
	Added(e Entity, c *Component, now Record, in *Table)
	Changed(b Block)
}

// Watcher finds the net change since its last look, by comparing tables with
// shadow copies of its own. It costs the world nothing between looks, and needs
// no closing. At the first look, everything is added.
type Watcher struct {
	query   *Query
	watched []*watched
	shadows []*shadow // in the order of query.tables
	byTable []*shadow // by table id

	departures []departure
	stashed    []int // for each departure in turn, the stash row of each value
	arrivals   []arrival
}

type watched struct {
	component *Component
	values    bool
	stash     pile // last seen values of entities that have left their rows
}

// A shadow is a table as it was at the last look.
type shadow struct {
	table    *Table
	version  uint64
	entities []Entity
	columns  []shadowColumn
}

type shadowColumn struct {
	*watched
	column
}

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

// NewWatcher starts watching.
func (w *World) NewWatcher(watch Watch) *Watcher {
	watcher := &Watcher{query: w.Query(watch.Filter)}
	for i, c := range slices.Concat(watch.Values, watch.Presence) {
		if !slices.ContainsFunc(watcher.watched, func(other *watched) bool { return other.component == c }) {
			watcher.watched = append(watcher.watched, &watched{component: c, values: i < len(watch.Values)})
		}
	}
	return watcher
}

// Look reports what has changed since the last call.
func (w *Watcher) Look(v Visitor) {
	w.adoptTables()
	for _, s := range w.shadows {
		s.followSchemas()
		if s.version != s.table.version && len(s.columns) > 0 {
			w.findMoves(s)
		}
	}
	w.settleDepartures(v)
	w.settleArrivals(v)
	for _, s := range w.shadows {
		for i := range s.columns {
			if col := &s.columns[i]; col.values {
				col.compare(s.table, v)
			}
		}
	}
}

func (w *Watcher) adoptTables() {
	for _, t := range w.query.matching()[len(w.shadows):] {
		s := &shadow{table: t}
		for _, c := range w.watched {
			if t.Has(c.component) {
				s.columns = append(s.columns, shadowColumn{c, column{schema: c.component.schema}})
			}
		}
		w.shadows = append(w.shadows, s)
		if len(s.columns) > 0 {
			w.byTable = append(w.byTable, make([]*shadow, int(t.id)+1-len(w.byTable))...)
			w.byTable[t.id] = s
		}
	}
}

func (s *shadow) followSchemas() {
	for i := range s.columns {
		if col := &s.columns[i]; col.values && col.schema != col.component.schema {
			col.migrate(len(s.entities), col.component.schema)
		}
	}
}

// find returns the shadow's column for a component, or nil.
func (s *shadow) find(c *watched) *shadowColumn {
	if s != nil {
		for i := range s.columns {
			if s.columns[i].watched == c {
				return &s.columns[i]
			}
		}
	}
	return nil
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
		if col := &s.columns[i]; col.values {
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
