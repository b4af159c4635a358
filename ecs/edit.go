package ecs

// Despawn removes an entity from the world. It does nothing if the entity is already gone.
func (w *World) Despawn(e Entity) {
	if w.loops > 0 {
		w.enqueue(edit{kind: editDespawn, entity: e})
		return
	}
	if at, alive := w.locate(e); alive {
		w.tables[at.table].swapRemove(int(at.row), w.locations)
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
	if err := w.quota.Take(w.growthBy(e, patches)); err != nil {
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
		w.move(at, c)
	}
}

// ensure returns the component c of a living entity, adding it with its defaults
// if it is missing.
func (w *World) ensure(e Entity, c *Component) address {
	at := w.locations[e.Index()]
	if c.column(at.table) == nil {
		at = w.move(at, c)
	} else {
		c.Touch(e)
		c.NoteWrite(e)
	}
	return c.columns[at.table].at(int(at.row))
}
