package ecs

import "slices"

const (
	// maxSelections bounds how many answers of Select an index remembers.
	maxSelections = 4096
	// rowsPerLookup is how many rows of a column are read in the time that it takes to look up one entity.
	rowsPerLookup = 16
)

type selectionKey struct {
	query  *Query
	target Entity
}

// A selection is a cached result of Select. It is valid until a reference is written, or an
// entity enters or leaves one of the query's tables.
type selection struct {
	entities      []Entity
	index, tables uint64 // the versions of the index and of the query when the result was made
}

// Select returns the entities of a query that refer to target, in order of id. It starts from
// the entities that refer to target or from those that match the query, whichever is quicker,
// and reuses an earlier result if neither set has changed. The result work counts the entities
// that it looked up. The slice stays valid and must not be changed. Select panics in a frozen
// world.
func (x *Index) Select(q *Query, target Entity) (entities []Entity, work int) {
	x.catchUp()
	key, tables := selectionKey{q, target}, q.Version()
	if s, known := x.selections[key]; known && s.index == x.version && s.tables == tables {
		return s.entities, 0
	}
	lookups := len(x.touched)
	if s := x.sources[target]; s != nil {
		lookups += len(s.entities)
	}
	if scan := x.rowsIn(q) / rowsPerLookup; scan < lookups {
		entities = x.scan(q, target)
		work = scan + len(entities)
	} else {
		entities = slices.DeleteFunc(x.AppendSources(nil, target), func(e Entity) bool { return !q.Contains(e) })
		work = lookups
	}
	if len(x.selections) == maxSelections {
		clear(x.selections)
	}
	x.selections[key] = selection{entities, x.version, tables}
	return entities, work
}

// rowsIn counts the entities of a query that have the index's component.
func (x *Index) rowsIn(q *Query) (rows int) {
	for _, t := range q.matching() {
		if t.Has(x.component) {
			rows += t.Len()
		}
	}
	return rows
}

// scan finds the answer of Select in the query's tables.
func (x *Index) scan(q *Query, target Entity) (found []Entity) {
	f := x.component.schema.byName[x.field]
	if f == nil || f.Kind != Ref || target == None {
		return nil
	}
	for _, t := range q.matching() {
		col := x.component.column(t.id)
		if col == nil {
			continue
		}
		for row, e := range t.entities {
			if slices.Contains(references(col.record(row), f), target) {
				found = append(found, e)
			}
		}
	}
	slices.Sort(found)
	return found
}
