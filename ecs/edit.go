package ecs

// Despawn ends an entity. It does nothing to one that is already gone.
func (w *World) Despawn(e Entity) {
	if w.loops > 0 {
		w.enqueue(edit{kind: editDespawn, entity: e})
		return
	}
	if at, alive := w.locate(e); alive {
		w.tables[at.table].vacate(int(at.row), w.locations)
		w.release(e, !w.mirror)
	}
}

// Add gives an entity components, or sets them if it has them. Each value is a
// Go component struct or a Patch. After an error nothing has changed.
func (w *World) Add(e Entity, values ...any) error {
	if !w.known(e) {
		return ErrNotAlive
	}
	patches, err := w.patches(values)
	if err != nil {
		return err
	}
	if w.loops > 0 {
		w.enqueue(edit{kind: editPatch, entity: e, patches: patches})
	} else {
		w.patch(e, patches)
	}
	return nil
}

func (w *World) patch(e Entity, patches []Patch) {
	for _, p := range patches {
		p.writeTo(Record{p.component.schema, w.ensure(e, p.component)})
	}
}

// Remove takes a component from an entity, if it is alive and has it.
func (w *World) Remove(e Entity, c *Component) {
	if w.loops > 0 {
		w.enqueue(edit{kind: editRemove, entity: e, component: c})
		return
	}
	if at, alive := w.locate(e); alive && c.column(at.table) != nil {
		w.move(at, w.neighbour(w.tables[at.table], c))
	}
}

// ensure returns the component c of a living entity, adding it with its defaults
// if it is missing.
func (w *World) ensure(e Entity, c *Component) address {
	at := w.locations[e.Index()]
	if c.column(at.table) == nil {
		at = w.move(at, w.neighbour(w.tables[at.table], c))
	} else {
		c.Touch(e)
	}
	return c.columns[at.table].at(int(at.row))
}

// move takes an entity to another table. Components that it gains have their defaults.
func (w *World) move(at location, to *Table) location {
	from, id := w.tables[at.table], to.id
	to.makeRoom()
	row, last := to.push(at.entity), from.Len()-1
	for i, c := range from.components {
		old, col := &from.columns[i], c.column(id)
		if col != nil && old.small { // the usual case, without a call
			data, size := old.data, old.size
			hole := advance(data, uintptr(at.row)*size)
			copySmall(advance(col.data, uintptr(row)*size), hole, size)
			copySmall(hole, advance(data, uintptr(last)*size), size)
			continue
		}
		if col != nil {
			old.schema.copyRow(col.at(row), old.at(int(at.row)))
		}
		old.vacate(int(at.row), last)
	}
	from.dropEntity(int(at.row), w.locations)
	if len(to.components) > len(from.components) {
		to.initialize(row, from)
	}
	at.table, at.row = id, uint32(row)
	w.locations[at.entity.Index()] = at
	return at
}

// initialize gives their defaults to the components that a row did not bring
// from its last table.
func (t *Table) initialize(row int, from *Table) {
	for i, c := range t.components {
		if from.Has(c) {
			continue
		}
		if col := &t.columns[i]; col.small {
			copySmall(col.at(row), c.schema.defaults.row, col.size)
		} else {
			c.schema.stamp(col.at(row), c.schema.defaults.row)
		}
		c.Touch(t.entities[row])
	}
}
