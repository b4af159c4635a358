package ecs

import (
	"sync/atomic"
	"unsafe" // see memory.go
)

// Map gives access to the component T of individual entities.
type Map[T any] struct {
	world     *World
	component *Component
}

// NewMap returns the Map for T, and registers T if it is new. It panics if Register fails, which happens only
// for a mistake in the declaration of T.
func NewMap[T any](w *World) Map[T] { return Map[T]{w, must(Register[T](w))} }

// Component returns the component that T stands for.
func (m Map[T]) Component() *Component { return m.component }

// Get returns a pointer to an entity's T, or nil if the entity has no T or is not alive.
func (m Map[T]) Get(e Entity) *T {
	// This is written without calls, so that the compiler can inline it.
	if int(e&maxIndex) < len(m.world.locations) {
		if at := m.world.locations[e&maxIndex]; at.entity == e {
			a := &m.component.arrays[at.table]
			if atomic.LoadUint32(&a.exposed) == 0 {
				if a.data == nil {
					return nil
				}
				atomic.StoreUint32(&a.exposed, 1)
			}
			return (*T)(unsafe.Add(a.data, uintptr(at.row)*unsafe.Sizeof(*new(T))))
		}
	}
	return nil
}

// Peek is Get for a caller that only reads, or that notes its writes. See World.Peek.
func (m Map[T]) Peek(e Entity) *T {
	if int(e&maxIndex) < len(m.world.locations) {
		if at := m.world.locations[e&maxIndex]; at.entity == e {
			if data := m.component.arrays[at.table].data; data != nil {
				return (*T)(unsafe.Add(data, uintptr(at.row)*unsafe.Sizeof(*new(T))))
			}
		}
	}
	return nil
}

// Has reports whether e is alive and has a T.
func (m Map[T]) Has(e Entity) bool { return m.world.Has(e, m.component) }

// Add gives an entity a T, or replaces the one that it has. Lists are copied.
// It returns ErrNotAlive if the entity is gone, and ErrTooLarge if its text or lists do not fit.
func (m Map[T]) Add(e Entity, value T) error {
	w, c := m.world, m.component
	if !w.known(e) {
		return ErrNotAlive
	}
	if c.schema.variableFields != nil {
		if err := w.growTo(e, Record{c.schema, unsafe.Pointer(&value)}, c); err != nil {
			return err
		}
	}
	var row address
	if w.loops > 0 {
		if w.frozen {
			return ErrFrozen
		}
		queued := c.queued.push(c.schema)
		w.enqueue(edit{kind: editSet, entity: e, component: c, row: queued})
		row = c.queued.at(queued)
	} else {
		row = w.ensure(e, c)
	}
	*(*T)(row) = value
	if c.schema.lists != nil {
		c.schema.detachLists(row)
	}
	return nil
}

// Remove takes T from an entity, if it is alive and has it.
func (m Map[T]) Remove(e Entity) { m.world.Remove(e, m.component) }

// Column returns the T of each row of a table, or nil if the table has no T.
func (m Map[T]) Column(t *Table) []T {
	m.component.arrays[t.id].expose()
	return m.PeekColumn(t)
}

// PeekColumn is Column for a caller that only reads, or that notes its writes. See World.Peek.
func (m Map[T]) PeekColumn(t *Table) []T {
	if data := m.component.arrays[t.id].data; data != nil {
		return sliceAt[T](data, len(t.entities))
	}
	return nil
}

// Batch returns the T of each entity of a batch, or nil if they have none.
func (m Map[T]) Batch(b Batch) []T {
	if column := m.Column(b.table); column != nil {
		return column[b.first : b.first+b.rows]
	}
	return nil
}
