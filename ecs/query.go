package ecs

import (
	"iter"
	"slices"
	"sync"
	"sync/atomic"
)

// Filter selects entities. The zero Filter selects all.
type Filter struct {
	With    []*Component
	Without []*Component
	Store   *Store // nil means any
}

// Matches reports whether the filter selects the entities of a table.
func (f Filter) Matches(t *Table) bool {
	if f.Store != nil && f.Store != t.store || slices.ContainsFunc(f.Without, t.Has) {
		return false
	}
	for _, c := range f.With {
		if !t.Has(c) {
			return false
		}
	}
	return true
}

// Query remembers the tables that a filter selects. Make it once and keep it.
// It visits tables in the order in which they were made.
type Query struct {
	world    *World
	filter   Filter
	tables   []*Table
	checked  atomic.Int64 // how many of the world's tables have been tested against the filter
	checking sync.Mutex   // guards the update of tables, which several threads may need in a frozen world
}

// Query returns a query for components that are known only at run time.
func (w *World) Query(filter Filter) *Query {
	filter.With, filter.Without = slices.Clone(filter.With), slices.Clone(filter.Without)
	return &Query{world: w, filter: filter}
}

func (q *Query) matching() []*Table {
	if int(q.checked.Load()) < len(q.world.tables) {
		q.catchUp()
	}
	return q.tables
}

func (q *Query) catchUp() {
	q.checking.Lock()
	defer q.checking.Unlock()
	for _, t := range q.world.tables[max(q.checked.Load(), nowhere+1):] {
		if q.filter.Matches(t) {
			q.tables = append(q.tables, t)
		}
	}
	q.checked.Store(int64(len(q.world.tables)))
	q.world.journal.noteCatchUp(q)
}

// Tables loops over the matching tables that are not empty.
func (q *Query) Tables() iter.Seq[*Table] {
	return func(yield func(*Table) bool) { q.loop(yield) } // a method value would make the loop's body escape
}

func (q *Query) loop(yield func(*Table) bool) {
	if !q.world.frozen {
		q.world.beginLoop()
		defer q.world.endLoop()
	}
	for _, t := range q.matching() {
		if t.Len() > 0 && !yield(t) {
			return
		}
	}
}

// Count returns the number of matching entities.
func (q *Query) Count() int {
	n := 0
	for _, t := range q.matching() {
		n += t.Len()
	}
	return n
}

// NumTables returns how many tables match, including empty tables. Every use of the query visits all of them.
func (q *Query) NumTables() int { return len(q.matching()) }

// Version changes whenever an entity enters or leaves one of the matching tables.
func (q *Query) Version() (version uint64) {
	for _, t := range q.matching() {
		version += t.version
	}
	return version
}

// First returns the entity that a loop would visit first, or None.
func (q *Query) First() Entity {
	for _, t := range q.matching() {
		if t.Len() > 0 {
			return t.entities[0]
		}
	}
	return None
}

// AppendEntities appends the matching entities to dst. Loop over that copy if edits must apply
// at once instead of being queued.
func (q *Query) AppendEntities(dst []Entity) []Entity {
	for _, t := range q.matching() {
		dst = append(dst, t.entities...)
	}
	return dst
}

// Contains reports whether e is alive and matches.
func (q *Query) Contains(e Entity) bool {
	t, _ := q.world.Locate(e)
	return t != nil && q.filter.Matches(t)
}

// Term narrows a typed query.
type Term func(*World, *Filter)

// With selects the entities that have T.
func With[T any]() Term {
	return func(w *World, f *Filter) { f.With = append(f.With, must(Register[T](w))) }
}

// Without selects the entities that lack T.
func Without[T any]() Term {
	return func(w *World, f *Filter) { f.Without = append(f.Without, must(Register[T](w))) }
}

// InStore selects the entities of one store.
func InStore(name string) Term {
	return func(w *World, f *Filter) { f.Store = w.Store(name) }
}

// NewFilter returns the filter that the terms add up to.
func NewFilter(w *World, terms ...Term) Filter {
	var filter Filter
	for _, term := range terms {
		term(w, &filter)
	}
	return filter
}

func (w *World) typedQuery(terms []Term, components ...*Component) *Query {
	filter := NewFilter(w, terms...)
	filter.With = append(filter.With, components...)
	return w.Query(filter)
}
