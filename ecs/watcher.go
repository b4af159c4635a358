package ecs

import "slices"

// WatchConfig says what a Watcher looks at.
type WatchConfig struct {
	// Filter selects the entities to watch. When an entity starts or stops matching, the watcher reports all its
	// watched components as added or removed.
	Filter Filter
	// Values lists the components whose additions, changes and removals are reported.
	Values []*Component
	// Presence lists further components, for which only additions and removals are reported.
	Presence []*Component
	// Parallel lists the components in Values whose changes may be reported on several threads at once, and in
	// any order. Their changes are reported after those of the other components. See Block.Thread.
	Parallel []*Component
}

// Visitor receives what a Watcher finds: every removal, then every addition, then every
// change. It must not edit the world. Records are valid only during the call.
type Visitor interface {
	// Removed reports the value and table that the entity had at the last look.
	// For a component under Presence, old is not valid.
	Removed(e Entity, c *Component, old Record, from *Table)
	Added(e Entity, c *Component, now Record, in *Table)
	Changed(b Block)
}

// Watcher finds the net change since its last look, that is, its last call of Look. It
// compares the columns that may have been written with its own copies, called shadows. It needs
// no closing. The first look reports everything as added.
type Watcher struct {
	query   *Query
	watched []*watched
	shadows []*shadow // in the order of query.tables
	byTable []*shadow // by table id
	columns arena[shadowColumn]

	schemaVersion uint64 // the world's schema version at the last look

	departures   []departure
	departedRows []int // for each departure in turn, the row of each of its values in watched.departed
	arrivals     []arrival
	split        parallelCompare
}

type watched struct {
	component    *Component
	values       bool
	parallel     bool
	exposedLists bool // see Component.hasExposedLists
	slab         slab
	departed     rowStack // last seen values of entities that have left their rows
}

// A shadow is a copy of a table as it was at the last look.
type shadow struct {
	table    *Table
	version  uint64
	entities []Entity
	watched  []*watched     // the watched components that the table has, those under Values first
	columns  []shadowColumn // one for each of those under Values
}

type shadowColumn struct {
	*watched
	column
	settled    bool   // no row has come or gone since the last look, and the schema is the same
	writesSeen uint64 // the count of the component's WriteLog at the last look
}

// NewWatcher starts watching.
func (w *World) NewWatcher(watch WatchConfig) *Watcher {
	watcher := &Watcher{query: w.Query(watch.Filter)}
	for i, c := range slices.Concat(watch.Values, watch.Presence) {
		if !slices.ContainsFunc(watcher.watched, func(other *watched) bool { return other.component == c }) {
			watcher.watched = append(watcher.watched, &watched{component: c, values: i < len(watch.Values), parallel: slices.Contains(watch.Parallel, c)})
		}
	}
	return watcher
}

// Look reports what has changed since the last call.
func (w *Watcher) Look(v Visitor) {
	w.abandonDroppedTables()
	w.adoptTables()
	isRedefined := w.schemaVersion != w.query.world.schemaVersion
	w.schemaVersion = w.query.world.schemaVersion
	for _, s := range w.shadows {
		if isRedefined {
			s.followSchemas()
		}
		if s.version != s.table.version && len(s.watched) > 0 {
			w.findMoves(s)
		}
	}
	w.settleDepartures(v)
	w.settleArrivals(v)
	for _, c := range w.watched {
		c.exposedLists = c.values && c.component.hasExposedLists()
	}
	for _, s := range w.shadows {
		if len(s.entities) == 0 {
			continue
		}
		for i := range s.columns {
			w.compareWritten(&s.columns[i], s.table, v)
		}
	}
	w.split.run(v)
}

func (w *Watcher) adoptTables() {
	for _, t := range w.query.matching()[len(w.shadows):] {
		s, values := &shadow{table: t}, 0
		for _, c := range w.watched {
			if t.Has(c.component) {
				if s.watched = append(s.watched, c); c.values {
					values++
				}
			}
		}
		s.columns = w.columns.take(values)
		for i, c := range s.watched[:values] {
			s.columns[i] = shadowColumn{watched: c, column: column{schema: c.component.schema}}
		}
		w.shadows = append(w.shadows, s)
		if len(s.watched) > 0 {
			w.byTable = append(w.byTable, make([]*shadow, int(t.id)+1-len(w.byTable))...)
			w.byTable[t.id] = s
		}
	}
}

func (s *shadow) followSchemas() {
	for i := range s.columns {
		if col := &s.columns[i]; col.schema != col.component.schema {
			col.migrate(len(s.entities), col.component.schema)
			col.settled = false
		}
	}
}

// find returns the place of a component in s.watched, or -1. The shadow may be nil.
func (s *shadow) find(c *watched) int {
	if s == nil {
		return -1
	}
	return slices.Index(s.watched, c)
}
