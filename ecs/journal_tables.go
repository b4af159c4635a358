package ecs

// Queries visit tables in the order of their making, so an attempt that is undone must not
// leave even an empty one. This file removes such tables, and what has come to know of them.

// dropNewTables removes the tables that the attempt has made, which are empty again. Each
// gets the id nowhere, by which a watcher finds out at its next look.
func (j *Journal) dropNewTables() {
	w := j.world
	if len(w.tables) == j.tables {
		return
	}
	for _, t := range w.tables[j.tables:] {
		t.id = nowhere
	}
	clear(w.tables[j.tables:])
	w.tables = w.tables[:j.tables]
	for _, c := range w.components {
		clear(c.columns[j.tables:])
		c.columns = c.columns[:j.tables]
		for _, x := range c.indexes {
			clear(x.selections)
		}
	}
}

// isNew reports whether the attempt under way has made a table.
func (j *Journal) isNew(t *Table) bool { return j.Recording() && int(t.id) >= j.tables }

// noteCatchUp makes Undo take the new tables from a query that has just looked at them.
func (j *Journal) noteCatchUp(q *Query) {
	if !j.isNew(j.world.tables[len(j.world.tables)-1]) {
		return
	}
	j.OnUndo(func() {
		for len(q.tables) > 0 && int(q.tables[len(q.tables)-1].id) >= j.tables {
			pop(&q.tables)
		}
		q.checked.Store(int64(j.tables))
	})
}

// abandonDroppedTables lets the entities that a watcher last saw in dropped tables depart.
// Those tables are the last that it has adopted.
func (w *Watcher) abandonDroppedTables() {
	for len(w.shadows) > 0 && w.shadows[len(w.shadows)-1].table.id == nowhere {
		if s := pop(&w.shadows); len(s.columns) > 0 {
			s.followSchemas()
			w.findMoves(s)
			for pop(&w.byTable) != s {
			}
			for len(w.byTable) > 0 && w.byTable[len(w.byTable)-1] == nil {
				pop(&w.byTable)
			}
		}
	}
}
