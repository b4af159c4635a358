package ecs

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// Table holds the entities of one store that have exactly one set of components.
// Rows shift when an entity leaves.
type Table struct {
	id         uint32
	store      *Store
	components []*Component // in order of id
	columns    []column     // one for each component
	entities   []Entity
	edges      []*edge  // by component id
	version    uint64   // counts changes to entities
	history    *history // nil unless a Cursor may still read the rows as they were
}

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.entities) }

// Entities returns the entity of each row. Do not change the slice.
func (t *Table) Entities() []Entity { return t.entities }

// Store returns the store that the table belongs to.
func (t *Table) Store() *Store { return t.store }

// Components returns the table's components. Do not change the slice.
func (t *Table) Components() []*Component { return t.components }

// Has reports whether the table's entities have c.
func (t *Table) Has(c *Component) bool { return c.column(t.id) != nil }

// Record returns the value of c, which the table must have, in one row.
func (t *Table) Record(c *Component, row int) Record {
	c.arrays[t.id].expose()
	return t.Peek(c, row)
}

// Peek is Record for a caller that only reads, or that notes its writes. See World.Peek.
func (t *Table) Peek(c *Component, row int) Record {
	_ = t.entities[row]
	return c.columns[t.id].record(row)
}

// extend adds n rows, which the caller must fill, and returns the first.
func (t *Table) extend(n int) int {
	first := len(t.entities)
	if first+n > cap(t.entities) {
		t.grow(first + n)
	}
	t.entities = t.entities[:first+n]
	t.version++
	return first
}

// push adds a row for e, whose values the caller must fill. Call makeRoom first.
func (t *Table) push(e Entity) int {
	row := len(t.entities)
	t.entities = t.entities[:row+1]
	t.entities[row] = e
	t.version++
	return row
}

// makeRoom grows the table if it has no capacity for another row.
func (t *Table) makeRoom() {
	if len(t.entities) == cap(t.entities) {
		t.grow(len(t.entities) + 1)
	}
}

func (t *Table) grow(needed int) {
	capacity := grownCapacity(cap(t.entities), needed)
	for i, c := range t.components {
		if col := &t.columns[i]; !c.slab.assign(col, capacity) {
			col.resize(len(t.entities), capacity)
		}
		c.arrays[t.id].data = t.columns[i].data
	}
	t.entities = append(make([]Entity, 0, capacity), t.entities...)
}

// swapRemove removes a row by moving the last row into its place.
func (t *Table) swapRemove(row int, locations []location) {
	if t.history != nil {
		t.history.noteDrop(row)
	}
	last := len(t.entities) - 1
	for i := range t.columns {
		if c := &t.columns[i]; c.small {
			copySmall(c.at(row), c.at(last), c.size)
		} else {
			c.swapRemove(row, last)
		}
	}
	t.dropEntity(row, locations)
}

// dropEntity does swapRemove for the entity ids alone. The caller moves the columns' values.
func (t *Table) dropEntity(row int, locations []location) {
	last := len(t.entities) - 1
	moved := t.entities[last]
	t.entities[row] = moved
	locations[moved.Index()].row = uint32(row)
	t.entities = t.entities[:last]
	t.version++
}

// truncate drops every row.
func (t *Table) truncate() {
	if t.history != nil {
		t.history.end()
	}
	for i := range t.columns {
		t.columns[i].clearPointers(0, len(t.entities))
	}
	t.entities = t.entities[:0]
	t.version++
}

// tableFor finds or makes the table for a set of components in any order.
func (w *World) tableFor(store *Store, components []*Component) *Table {
	components = slices.Clone(components)
	slices.SortFunc(components, func(a, b *Component) int { return cmp.Compare(a.id, b.id) })
	components = slices.Compact(components)
	var key []byte
	for _, c := range components {
		key = binary.AppendUvarint(key, uint64(c.id))
	}
	if t := store.tables[string(key)]; t != nil {
		return t
	}
	t := &w.tableArena.take(1)[0]
	*t = Table{id: uint32(len(w.tables)), store: store, components: components, columns: w.columnArena.take(len(components))}
	for _, c := range w.components {
		c.columns, c.arrays = append(c.columns, nil), append(c.arrays, array{})
	}
	for i, c := range components {
		t.columns[i].schema = c.schema
		c.columns[t.id] = &t.columns[i]
	}
	store.tables[string(key)] = t
	w.tables = append(w.tables, t)
	w.journal.OnUndo(func() { delete(store.tables, string(key)) })
	return t
}
