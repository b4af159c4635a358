package ecs

// This file is a shortcut of Spawn for the usual overrides: Go structs of registered components, without strings,
// lists or pointers.

import "reflect"

const (
	// maxPlanned is the most overrides that the shortcut takes.
	maxPlanned = 12
	// A world keeps 1<<planBits plans, in a hash table in which a collision replaces the older plan.
	planBits = 5
)

// A spawnPlan says where the overrides go when a template is spawned with structs of certain types.
type spawnPlan struct {
	from, to *Table // the template's table, and the entity's
	bytes    int64  // of the overrides
	partial  bool   // some columns may get no override
	count    int
	types    [maxPlanned]uintptr // see typeID
	columns  [maxPlanned]*column
}

// spawnStructs spawns an entity, for which the caller has checked that the world has room and runs no loop. If the
// shortcut does not apply, it changes nothing and returns None.
func (w *World) spawnStructs(t *Template, values []any) Entity {
	p := w.planFor(t, values)
	if p == nil || !w.quota.takeQuickly(t.bytes+p.bytes) {
		return None
	}
	e := w.reserve()
	row := w.addRow(p.to, e, t)
	if p.partial {
		t.fillRow(p.to, row)
	}
	for i, col := range p.columns[:len(values)] {
		if value := boxed(values[i]); col.small {
			copySmall(col.at(row), value, col.size)
		} else if col.size > 0 {
			col.schema.copyRow(col.at(row), value)
		}
	}
	return e
}

// planFor finds or makes the plan for a spawn. It returns nil if the shortcut does not apply.
func (w *World) planFor(t *Template, values []any) *spawnPlan {
	hash := uint64(t.table.id)
	for _, value := range values {
		hash = (hash + uint64(typeID(value))) * 0x9E37_79B9_7F4A_7C15
	}
	kept := &w.plans[hash>>(64-planBits)]
	if p := *kept; p != nil && p.fits(t, values) {
		return p
	}
	return w.makePlan(kept, t, values)
}

func (p *spawnPlan) fits(t *Template, values []any) bool {
	if p.from != t.table || p.count != len(values) {
		return false
	}
	for i, typ := range p.types[:len(values)] {
		if typeID(values[i]) != typ {
			return false
		}
	}
	return true
}

// makePlan is planFor without the search. It stores the plan in kept, whose memory it reuses.
func (w *World) makePlan(kept **spawnPlan, t *Template, values []any) *spawnPlan {
	if len(values) > maxPlanned {
		return nil
	}
	var components [maxPlanned]*Component
	p := spawnPlan{from: t.table, to: t.table, count: len(values)}
	for i, value := range values {
		c := w.componentsByType[reflect.TypeOf(value)]
		if c == nil || c.schema.pointers != nil {
			return nil
		}
		components[i], p.types[i], p.bytes = c, typeID(value), p.bytes+int64(c.schema.size)
	}
	if t.bytes+p.bytes > w.quota.left {
		return nil // A spawn that may be refused must not make tables.
	}
	added := 0
	for _, c := range components[:p.count] {
		if !p.to.Has(c) {
			p.to, added = w.neighbour(p.to, c), added+1
		}
	}
	for i, c := range components[:p.count] {
		p.columns[i] = c.column(p.to.id)
	}
	p.partial = added < len(p.to.columns)
	if *kept == nil {
		*kept = new(spawnPlan)
	}
	**kept = p
	return *kept
}
