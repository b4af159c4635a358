package ecs

import "errors"

var (
	errMirror    = errors.New("this world mirrors another, and cannot spawn entities of its own")
	errNotMirror = errors.New("only a mirror takes ids from another world")

	errForeignTemplate = errors.New("the template belongs to another world")
)

// Spawn makes an entity from a template, in the template's store. A nil template
// is an empty one in MainStore. Each override is a Go component struct or a Patch,
// and may add a component.
//
// During a loop the id is final at once, and may be named in further edits, but
// the entity is not alive until the loop ends.
func (w *World) Spawn(t *Template, overrides ...any) (Entity, error) {
	t, err := w.template(t)
	if err != nil {
		return None, err
	}
	switch {
	case w.loops > 0 || w.mirror || !w.hasRoom(1):
	case len(overrides) > 0:
		if e := w.spawnStructs(t, overrides); e != None {
			return e, nil
		}
	case w.quota.takeQuickly(t.bytes):
		e := w.reserve()
		w.instantiate(e, t)
		return e, nil
	}
	return t.table.store.Spawn(t, overrides...)
}

// Spawn is like World.Spawn, but puts the entity in this store instead of the template's store.
func (s *Store) Spawn(t *Template, overrides ...any) (e Entity, err error) {
	w := s.world
	if err := w.checkSpawn(1); err != nil {
		return None, err
	}
	if t, err = w.template(t); err != nil {
		return None, err
	}
	var patches []Patch
	if len(overrides) > 0 {
		if patches, err = w.patches(overrides); err != nil {
			return None, err
		}
	}
	return s.spawnPatched(t, patches)
}

// spawnPatched ends a spawn whose arguments have been checked.
func (s *Store) spawnPatched(t *Template, patches []Patch) (Entity, error) {
	w := s.world
	if err := w.quota.Take(t.bytes + w.growthBy(None, patches)); err != nil {
		return None, err
	}
	e := w.reserve()
	s.place(e, t, patches)
	return e, nil
}

// SpawnAs is for Tickwire's own packages. It spawns an entity in a mirror (see NewMirror) or a follower (see
// Follow) under the id e, which the entity has in the other world.
func (s *Store) SpawnAs(e Entity, t *Template) error {
	w := s.world
	if !w.mirror && w.firstGeneration == 0 {
		return errNotMirror
	}
	if w.frozen {
		return ErrFrozen
	}
	t, err := w.template(t)
	if err != nil {
		return err
	}
	if err := w.claim(e); err != nil {
		return err
	}
	s.place(e, t, nil)
	return nil
}

func (w *World) checkSpawn(n int) error {
	switch {
	case w.mirror:
		return errMirror
	case w.frozen:
		return ErrFrozen
	case !w.hasRoom(n):
		return w.errFull()
	}
	return nil
}

// place gives a reserved id its row, now or when the running loops have ended.
func (s *Store) place(e Entity, t *Template, patches []Patch) {
	w := s.world
	table := t.table
	if table.store != s {
		table = s.tableLike(table)
	}
	for _, p := range patches {
		table = w.including(table, p.component)
	}
	if w.loops > 0 {
		w.enqueue(edit{kind: editSpawn, entity: e, template: t, table: table, patches: patches})
		return
	}
	w.instantiateIn(table, e, t, patches)
}

// instantiate gives e a new row in the template's own table.
func (w *World) instantiate(e Entity, t *Template) {
	table := t.table
	row := w.addRow(table, e, t)
	columns := table.columns
	values := t.values[:len(columns)]
	for i := range columns {
		col, value := &columns[i], &values[i]
		if value.schema == col.schema && col.small {
			copySmall(col.at(row), value.row, col.size)
		} else {
			col.schema.cloneRow(col.at(row), t.value(i).row)
		}
	}
}

// instantiateIn gives e a new row in any table that has the template's components, and then
// applies the patches.
func (w *World) instantiateIn(table *Table, e Entity, t *Template, patches []Patch) {
	row := w.addRow(table, e, t)
	t.fillRow(table, row)
	for _, p := range patches {
		p.writeTo(table.Peek(p.component, row))
	}
}

// fillRow gives a new row the template's values, and the defaults of the components that the template lacks.
func (t *Template) fillRow(table *Table, row int) {
	given := 0
	for i, c := range table.components {
		value := c.schema.defaults
		if given < len(t.values) && t.table.components[given] == c {
			value = t.value(given)
			given++
		}
		c.schema.cloneRow(table.columns[i].at(row), value.row)
	}
}

// addRow makes a reserved id a living entity in a new row, whose values the caller must fill.
func (w *World) addRow(table *Table, e Entity, t *Template) int {
	table.makeRoom()
	row := table.push(e)
	at := &w.locations[e.Index()]
	at.table, at.row = table.id, uint32(row)
	w.origins[e.Index()] = t.origin
	if w.indexes > 0 {
		for _, c := range table.components {
			c.Touch(e)
			c.noteGain(e)
		}
	}
	return row
}
