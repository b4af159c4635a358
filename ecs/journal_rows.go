package ecs

// This file records and takes back the edits that add and remove rows. Undo goes
// backwards, so the row that an edit added is always its table's last.

import (
	"cmp"
	"iter"
	"slices"
)

// Spawn calls Store.Spawn, or World.Spawn if the store is nil, and records the edit.
func (j *Journal) Spawn(s *Store, t *Template, overrides ...any) (e Entity, err error) {
	reused := min(len(j.world.free), 1)
	if s == nil {
		e, err = j.world.Spawn(t, overrides...)
	} else {
		e, err = s.Spawn(t, overrides...)
	}
	if err == nil && j.Recording() {
		j.add(entry{kind: entrySpawn, entity: e, at: uint32(reused)})
	}
	return e, err
}

// SpawnPatched is a quicker Spawn for patches of this world's components. It keeps nothing of the patches, so the
// caller may Reset them.
func (j *Journal) SpawnPatched(s *Store, t *Template, patches []Patch) (e Entity, err error) {
	w, reused := j.world, min(len(j.world.free), 1)
	if t, err = w.template(t); err != nil {
		return None, err
	}
	if err := w.checkSpawn(1); err != nil {
		return None, err
	}
	if w.loops > 0 { // The spawn is queued with its patches.
		patches = slices.Clone(patches)
		for i := range patches {
			patches[i].values = slices.Clone(patches[i].values)
		}
	}
	if e, err = cmp.Or(s, t.table.store).spawnPatched(t, patches); err == nil && j.Recording() {
		j.add(entry{kind: entrySpawn, entity: e, at: uint32(reused)})
	}
	return e, err
}

// Len returns how many edits the attempt has recorded.
func (j *Journal) Len() int { return len(j.entries) }

// SpawnedSince loops over the entities that the attempt has spawned since Len returned n.
func (j *Journal) SpawnedSince(n int) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		for _, e := range j.entries[n:] {
			if e.kind == entrySpawn && !yield(e.entity) {
				return
			}
		}
	}
}

// Despawn calls World.Despawn and records the edit.
func (j *Journal) Despawn(e Entity) {
	if j.Recording() && j.world.Alive(e) {
		t, row := j.noteDeparture(entryDespawn, e)
		for _, c := range t.components {
			j.bytes += j.keepRow(c, t.Peek(c, row))
		}
	}
	j.world.Despawn(e)
}

// Add calls World.Add with a patch from Component.Patch, and records the edit.
func (j *Journal) Add(e Entity, p Patch) error {
	w := j.world
	if !j.Recording() || !w.Alive(e) {
		return w.Add(e, p)
	}
	return j.addAll(e, []Patch{p})
}

// addAll applies patches to a living entity outside any loop: all of them, or none if they do not fit.
func (j *Journal) addAll(e Entity, patches []Patch) error {
	w := j.world
	if err := w.quota.Take(w.growthBy(e, patches)); err != nil {
		return err
	}
	for i, p := range patches {
		if j.Recording() {
			j.notePatch(e, p)
		}
		w.patch(e, patches[i:i+1])
	}
	return nil
}

func (j *Journal) notePatch(e Entity, p Patch) {
	r := j.world.Peek(e, p.component)
	if !r.Valid() {
		j.noteDeparture(entryMove, e)
		return
	}
	for _, f := range r.schema.fields {
		if p.Sets(f.Name) {
			j.noteField(e, p.component, r, f)
		}
	}
}

// Remove calls World.Remove and records the edit.
func (j *Journal) Remove(e Entity, c *Component) {
	if j.Recording() && j.world.Has(e, c) {
		t, row := j.noteDeparture(entryMove, e)
		j.bytes += j.keepRow(c, t.Peek(c, row))
	}
	j.world.Remove(e, c)
}

// noteDeparture records that a living entity is about to leave its row. The caller must then
// call keepRow for each component that the entity loses, in the table's order.
func (j *Journal) noteDeparture(kind entryKind, e Entity) (*Table, int) {
	t, row := j.world.Locate(e)
	j.add(entry{kind: kind, entity: e, at: uint32(row), old: uint64(j.world.origins[e.Index()])<<32 | uint64(t.id)})
	return t, row
}

func (j *Journal) undoSpawn(spawn entry) {
	w, index := j.world, spawn.entity.Index()
	t, row := w.Locate(spawn.entity)
	t.swapRemove(row, w.locations)
	w.count--
	if spawn.at == 1 {
		w.locations[index], w.free = location{row: spawn.entity.Generation()}, append(w.free, index)
	} else {
		w.locations, w.origins = w.locations[:index], w.origins[:index]
	}
}

func (j *Journal) undoDeparture(left entry) {
	w, e := j.world, left.entity
	home, row := w.tables[uint32(left.old)], int(left.at)
	current, currentRow := w.Locate(e)
	home.reopen(row, e, w.locations)
	for i, c := range slices.Backward(home.components) {
		if value := home.columns[i].at(row); current != nil && current.Has(c) {
			c.schema.copyRow(value, current.Peek(c, currentRow).row)
		} else {
			j.restoreRow(c, value)
		}
		c.Touch(e)
	}
	if left.kind == entryMove {
		current.swapRemove(currentRow, w.locations)
	} else {
		w.count++
		w.origins[e.Index()] = uint16(left.old >> 32)
		if e.Generation() < maxGeneration && !w.mirror {
			w.free = w.free[:len(w.free)-1]
		}
	}
	w.locations[e.Index()] = location{e, home.id, uint32(row)}
}

// reopen undoes swapRemove: it moves a row to the end of the table and puts e in its place.
// The caller must fill in the values and the location of e.
func (t *Table) reopen(row int, e Entity, locations []location) {
	t.makeRoom()
	last := t.push(e)
	if row == last {
		return
	}
	if t.history != nil {
		t.history.noteDrop(row)
	}
	for i := range t.columns {
		c := &t.columns[i]
		c.schema.copyRow(c.at(last), c.at(row))
	}
	moved := t.entities[row]
	t.entities[row], t.entities[last] = e, moved
	locations[moved.Index()].row = uint32(last)
}
