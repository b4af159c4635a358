package ecs

import "slices"

// An edge leads from one table to the table with one component added or removed. Every add and
// remove follows an edge, so the edge pairs up the columns of the two tables in advance.
type edge struct {
	to     *Table
	kept   []keptColumn
	lost   *column // the column of the removed component, or nil for an add
	gained []gainedColumn
}

type keptColumn struct{ from, to *column }

type gainedColumn struct {
	*column
	component *Component
}

// knownEdge returns the edge for c, or nil if makeEdge has not made it yet. The two functions
// are separate so that the compiler can inline knownEdge.
func (t *Table) knownEdge(c *Component) *edge {
	if c.id < len(t.edges) {
		return t.edges[c.id]
	}
	return nil
}

func (w *World) makeEdge(t *Table, c *Component) *edge {
	components := slices.DeleteFunc(slices.Clone(t.components), func(other *Component) bool { return other == c })
	if !t.Has(c) {
		components = c.appendWithCompanions(components)
	}
	e := &edge{to: w.tableFor(t.store, components), lost: c.column(t.id)}
	for i, other := range e.to.components {
		if from, to := other.column(t.id), &e.to.columns[i]; from != nil {
			e.kept = append(e.kept, keptColumn{from, to})
		} else {
			e.gained = append(e.gained, gainedColumn{to, other})
		}
	}
	if c.id >= len(t.edges) {
		t.edges = append(t.edges, make([]*edge, c.id+1-len(t.edges))...)
	}
	t.edges[c.id] = e
	if w.journal.isNew(e.to) {
		w.journal.OnUndo(func() { t.edges[c.id] = nil })
	}
	return e
}

// neighbour returns the table that an entity of t moves to when it gains or loses c.
func (w *World) neighbour(t *Table, c *Component) *Table {
	if e := t.knownEdge(c); e != nil {
		return e.to
	}
	return w.makeEdge(t, c).to
}

// including returns t if t has the component c. Otherwise it returns the table that results from adding c to t.
func (w *World) including(t *Table, c *Component) *Table {
	if t.Has(c) {
		return t
	}
	return w.neighbour(t, c)
}

// move adds c to an entity that lacks it, or removes c from an entity that has it, by moving
// the entity to another table. Added components get their defaults. The copying of small
// values is written out here to avoid function calls.
func (w *World) move(at location, c *Component) location {
	from := w.tables[at.table]
	e := from.knownEdge(c)
	if e == nil {
		e = w.makeEdge(from, c)
	}
	if from.history != nil {
		from.history.noteDrop(int(at.row))
	}
	e.to.makeRoom()
	row, hole, last := e.to.push(at.entity), int(at.row), from.Len()-1
	from.dropEntity(hole, w.locations)
	moved := location{at.entity, e.to.id, uint32(row)}
	w.locations[at.entity.Index()] = moved
	for _, kept := range e.kept {
		if old := kept.from; old.small {
			size, value, filler := old.size, old.at(hole), old.at(last)
			copySmall(advance(kept.to.data, uintptr(row)*size), value, size)
			copySmall(value, filler, size)
		} else {
			old.schema.copyRow(kept.to.at(row), old.at(hole))
			old.swapRemove(hole, last)
		}
	}
	if old := e.lost; old != nil && old.small {
		copySmall(old.at(hole), old.at(last), old.size)
	} else if old != nil {
		old.swapRemove(hole, last)
	}
	for _, gained := range e.gained {
		if schema := gained.component.schema; gained.small {
			copySmall(gained.at(row), schema.defaults.row, gained.size)
		} else {
			schema.cloneRow(gained.at(row), schema.defaults.row)
		}
		gained.component.Touch(at.entity)
		gained.component.noteGain(at.entity)
	}
	return moved
}
