package ecs

// Despawn ends an entity. It does nothing to one that is already gone.
func (w *World) Despawn(e Entity) {
	if w.loops > 0 {
		w.queue = append(w.queue, edit{kind: editDespawn, entity: e})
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
		w.queue = append(w.queue, edit{kind: editPatch, entity: e, patches: patches})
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
		w.queue = append(w.queue, edit{kind: editRemove, entity: e, component: c})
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
	to.makeRoom()
	row := to.push(at.entity)
	for i, c := range to.components {
		schema, old := c.schema, c.column(at.table)
		dst, src := to.columns[i].at(row), schema.defaults.row
		if old != nil {
			src = old.at(int(at.row))
		} else {
			c.Touch(at.entity)
		}
		switch {
		case schema.small:
			schema.copySmall(dst, src)
		case old != nil:
			schema.copyRow(dst, src)
		default:
			schema.stamp(dst, src)
		}
	}
	w.tables[at.table].vacate(int(at.row), w.locations)
	at.table, at.row = to.id, uint32(row)
	w.locations[at.entity.Index()] = at
	return at
}
