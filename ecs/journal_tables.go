package ecs

// Queries visit tables in the order in which they were made, so an undone attempt must not
// leave a table behind, even an empty one. This file removes such tables, and the references
// that queries and watchers hold to them.

// dropNewTables removes the tables that the attempt has made, which are empty again. It sets
// their ids to nowhere, which is how a watcher notices the removal at its next Look.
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
	clear(w.plans[:]) // A plan may lead to a dropped table, or past one that the next spawn has to make again.
	for _, c := range w.components {
		for id := j.tables; id < len(c.arrays); id++ {
			c.wasExposed = c.wasExposed || c.arrays[id].isExposed()
		}
		clear(c.columns[j.tables:])
		clear(c.arrays[j.tables:])
		c.columns, c.arrays = c.columns[:j.tables], c.arrays[:j.tables]
		for _, x := range c.indexes {
			clear(x.selections)
		}
	}
}

// isNew reports whether the table t was created during the current attempt.
func (j *Journal) isNew(t *Table) bool { return j.Recording() && int(t.id) >= j.tables }

// noteCatchUp makes Undo remove the attempt's new tables from a query that has just added them
// to its list.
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

// abandonDroppedTables discards the shadows of tables that an Undo has removed, and records
// their entities as departures. Those shadows are always at the end of the list.
func (w *Watcher) abandonDroppedTables() {
	for len(w.shadows) > 0 && w.shadows[len(w.shadows)-1].table.id == nowhere {
		if s := pop(&w.shadows); len(s.watched) > 0 {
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
