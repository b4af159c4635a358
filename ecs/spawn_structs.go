package ecs

import "reflect"

// maxQuickStructs is the most values that spawnStructs takes.
const maxQuickStructs = 16

// spawnStructs is a shortcut of Spawn for the usual overrides: Go structs of registered components, without strings,
// lists or pointers. The caller has checked that an entity can be spawned at once. If the shortcut does not apply,
// it changes nothing and returns None.
func (w *World) spawnStructs(t *Template, values []any) Entity {
	if len(values) > maxQuickStructs {
		return None
	}
	var components [maxQuickStructs]*Component
	bytes := t.bytes
	for i, value := range values {
		c := w.structs.find(value)
		if c == nil {
			return None
		}
		components[i], bytes = c, bytes+int64(c.schema.size)
	}
	if !w.quota.takeQuickly(bytes) {
		return None
	}
	table, given := t.table, len(t.values)
	for _, c := range components[:len(values)] {
		if !table.Has(c) {
			table, given = w.neighbour(table, c), given+1
		}
	}
	e := w.reserve()
	row := w.addRow(table, e, t)
	if len(t.values) > 0 || given < len(table.columns) { // Some columns get no override.
		t.fillRow(table, row)
	}
	for i, c := range components[:len(values)] {
		if col, value := c.columns[table.id], boxed(values[i]); col.small {
			copySmall(col.at(row), value, col.size)
		} else if col.size > 0 {
			col.schema.copyRow(col.at(row), value)
		}
	}
	return e
}

// A structCache finds the components that spawnStructs takes by their Go type, several times faster than a map.
// It is a hash table with room for each of those components, in which a collision moves on to the next slot.
type structCache struct {
	slots []structSlot // a power of two, of which at least half are empty
	used  int
}

type structSlot struct {
	typ       uintptr // see typeID
	component *Component
}

// find returns the component of which value is the struct, or nil.
func (s *structCache) find(value any) *Component {
	if s.used == 0 {
		return nil
	}
	return s.slotOf(typeID(value)).component
}

// slotOf returns the slot that holds a type, or else the empty slot where it belongs.
func (s *structCache) slotOf(typ uintptr) *structSlot {
	for i := typ >> 5; ; i++ {
		if slot := &s.slots[i&uintptr(len(s.slots)-1)]; slot.typ == typ || slot.typ == 0 {
			return slot
		}
	}
}

// noteStruct records that c is stored as the Go struct of its schema.
func (w *World) noteStruct(c *Component) {
	w.componentsByType[c.schema.typ] = c
	if c.schema.pointers == nil {
		w.structs.add(structSlot{typeID(reflect.Zero(c.schema.typ).Interface()), c})
	}
}

func (s *structCache) add(added structSlot) {
	if s.used++; 2*s.used > len(s.slots) {
		old := s.slots
		s.slots = make([]structSlot, max(2*len(old), 64))
		for _, slot := range old {
			if slot.typ != 0 {
				*s.slotOf(slot.typ) = slot
			}
		}
	}
	*s.slotOf(added.typ) = added
}
