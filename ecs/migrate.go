package ecs

import (
	"fmt"
	"slices"
)

// migrate moves the values of c to the layout of another schema.
func (w *World) migrate(c *Component, schema *Schema) error {
	if w.frozen {
		return ErrFrozen
	}
	// After a restore, a struct's first use may come during a loop, just as it could without
	// the restore. That is safe, since no typed loop can be holding the component's rows yet.
	if w.loops > 0 && !c.awaitsStruct {
		return fmt.Errorf("the layout of %s cannot change during a loop; register it beforehand", c.Name())
	}
	for id, col := range c.columns {
		if col != nil {
			col.migrate(w.tables[id].Len(), schema)
			c.arrays[id].data = col.data
			c.NoteWrites(w.tables[id]) // A watcher cannot tell by the schema, which may be its old one again by its next look.
		}
	}
	c.schema, c.declaration = schema, nil
	w.listProfiles()
	if schema.fromStruct {
		w.componentsByType[schema.typ] = c
	}
	for _, asset := range w.assets {
		asset.Get(c) // Get migrates the asset's value, which must go through the same schemas as the entities.
	}
	for _, x := range c.indexes {
		x.reset()
	}
	w.schemaVersion++
	return nil
}

// migrate converts the column to another schema. used is the number of rows in use.
func (c *column) migrate(used int, schema *Schema) {
	old := *c
	c.adopt(schema, schema.allocate(max(c.capacity, 1)))
	for row := range used {
		c.record(row).carryOver(old.record(row))
	}
}

// carryOver fills r from old, a record of an earlier schema, matching fields by their present or former names.
func (r Record) carryOver(old Record) {
	if r.schema.fromStruct && r.schema.typ == old.schema.typ {
		r.schema.cloneRow(r.row, old.row) // This copies the fields that only Go code sees.
	} else {
		r.schema.cloneRow(r.row, r.schema.defaults.row)
	}
	for _, f := range r.schema.fields {
		if was := f.sourceIn(old.schema); was != nil {
			r.carryField(f, old, was)
		}
	}
}

// carryField copies a field (was) of the record old into the field f of r. If the value does not fit f, f gets
// its default.
func (r Record) carryField(f *Field, old Record, was *Field) {
	if was.storage == f.storage && slices.Equal(was.Values, f.Values) {
		f.ops().assign(r.cell(f), old.cell(was))
	} else if r.Set(f, old.Get(was)) != nil {
		f.ops().assign(r.cell(f), r.schema.defaults.cell(f))
	}
}
