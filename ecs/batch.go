package ecs

import "fmt"

// Batch is a range of entities that SpawnBatch has just made.
type Batch struct {
	table       *Table
	first, rows int
}

// Entities returns the batch's entities. Map.Batch returns their components.
func (b Batch) Entities() []Entity { return b.table.entities[b.first : b.first+b.rows] }

// SpawnBatch spawns n entities from a template, or none if it fails. If fill is not nil, it is then called to
// set their values, and the edits that fill makes are queued, as in a loop. If SpawnBatch is called during a
// loop, fill runs when the queued edits apply.
func (w *World) SpawnBatch(t *Template, n int, fill func(Batch)) error {
	if n < 0 {
		return fmt.Errorf("cannot spawn %d entities", n)
	}
	if err := w.checkSpawn(n); err != nil || n == 0 {
		return err
	}
	t, err := w.template(t)
	if err != nil {
		return err
	}
	if err := w.quota.Take(int64(n) * t.bytes); err != nil {
		return err
	}
	if w.loops > 0 {
		for range n {
			t.table.store.place(w.reserve(), t, nil)
		}
		if fill != nil {
			w.enqueue(edit{kind: editFill, table: t.table, row: n, fill: fill})
		}
		return nil
	}
	batch := w.instantiateBatch(t, n)
	if fill != nil {
		w.beginLoop()
		defer w.endLoop()
		batch.fill(fill)
	}
	return nil
}

func (b Batch) fill(fill func(Batch)) {
	defer func() {
		for _, c := range b.table.components {
			c.touchMany()
		}
	}()
	fill(b)
}

func (w *World) instantiateBatch(t *Template, n int) Batch {
	table := t.table
	batch := Batch{table, table.extend(n), n}
	w.assignIDs(batch.Entities(), table.id, uint32(batch.first), t.origin)
	for i, c := range table.components {
		table.columns[i].fill(batch.first, batch.first+n, t.value(i).row)
		c.touchMany()
		c.noteGains(batch.Entities())
	}
	return batch
}

// Despawn despawns every entity that matches the query. During a loop, Despawn, Add and Remove
// choose their entities at once, and do not see queued edits.
func (q *Query) Despawn() {
	w := q.world
	for _, t := range q.matching() {
		for _, e := range t.entities {
			if w.loops > 0 {
				w.Despawn(e)
			} else {
				w.release(e, !w.mirror)
			}
		}
		if w.loops == 0 && t.Len() > 0 {
			t.truncate()
		}
	}
}

// Add gives c, with its defaults, to every entity that matches the query and lacks it.
func (q *Query) Add(c *Component) {
	w := q.world
	for _, t := range q.matching() {
		switch {
		case t.Len() == 0 || t.Has(c):
		case w.loops > 0:
			for _, e := range t.entities {
				w.enqueue(edit{kind: editAdd, entity: e, component: c})
			}
		default:
			w.moveAll(t, w.neighbour(t, c))
		}
	}
}

// Remove takes c from every entity that matches the query.
func (q *Query) Remove(c *Component) {
	w := q.world
	for _, t := range q.matching() {
		switch {
		case t.Len() == 0 || !t.Has(c):
		case w.loops > 0:
			for _, e := range t.entities {
				w.Remove(e, c)
			}
		default:
			w.moveAll(t, w.neighbour(t, c))
		}
	}
}

// moveAll moves every entity of a table, which must not be empty, to another table.
func (w *World) moveAll(from, to *Table) {
	n := from.Len()
	first := to.extend(n)
	for i, c := range to.components {
		if old := c.column(from.id); old != nil {
			c.schema.copyRows(to.columns[i].at(first), old.data, n)
		} else {
			to.columns[i].fill(first, first+n, c.schema.defaults.row)
			c.touchMany()
			c.noteGains(from.entities)
		}
	}
	for i, e := range from.entities {
		to.entities[first+i] = e
		w.locations[e.Index()] = location{entity: e, table: to.id, row: uint32(first + i)}
	}
	from.truncate()
}
