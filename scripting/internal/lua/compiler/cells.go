package compiler

// This file reads and writes the fields of single entities.

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
)

// A write records what a field held before the present row wrote it.
type write struct {
	entity ecs.Entity
	field  *field
	old    float64 // see field.raw
}

// located says where the entity in a box is stored. No entity moves while compiled code runs.
type located struct {
	box   float64
	table *ecs.Table // nil if the box holds no entity
	row   int
}

// locate sets m.found, and reports whether a box holds an entity that has a component.
func (m *rowMachine) locate(x float64, c *ecs.Component) bool {
	if !isSame(x, m.found.box) {
		m.find(x)
	}
	return m.found.table != nil && m.found.table.Has(c)
}

func (m *rowMachine) find(x float64) {
	m.found.box = x
	m.found.table, m.found.row = m.world.Locate(m.entity(x))
}

// floatCells is a float field in the table from which it was last read. Most neighbours share a table.
type floatCells struct {
	table *ecs.Table
	ecs.Cells[float32]
}

// readFound reads a field of the entity that has been located.
func (m *rowMachine) readFound(f *field) float64 {
	table := m.found.table
	if f.Kind == ecs.Float {
		m.floats[f.number] = floatCells{table, ecs.PeekCells[float32](table, f.component, f.Field)}
	}
	return m.read(table.Peek(f.component, m.found.row), f)
}

func (m *rowMachine) read(r ecs.Record, f *field) float64 {
	switch f.Kind {
	case ecs.Bool:
		return boxBool(*ecs.At[bool](r, f.Field))
	case ecs.String:
		return m.box(lua.LString(*ecs.At[string](r, f.Field)))
	case ecs.Enum:
		return m.boxEnum(f, *ecs.At[uint8](r, f.Field))
	case ecs.Ref:
		return m.boxEntity(*ecs.At[ecs.Entity](r, f.Field))
	}
	x, _ := r.Number(f.Field)
	return boxNumber(x)
}

// boxEnum returns the string of an enum. Go code can store a choice that the enum does not have, which reads as its
// number.
func (m *rowMachine) boxEnum(f *field, choice uint8) float64 {
	if int(choice) < len(f.names) {
		return f.names[choice]
	}
	return m.box(lua.LString(lua.LNumber(choice).String()))
}

func (m *rowMachine) readItem(r ecs.Record, f *field, index float64) float64 {
	switch f.Kind {
	case ecs.Bool:
		return itemOf(r, f, index, boxBool)
	case ecs.Int:
		return itemOf(r, f, index, func(n int32) float64 { return float64(n) })
	case ecs.Float:
		return itemOf(r, f, index, func(x float32) float64 { return boxNumber(float64(x)) })
	case ecs.Double:
		return itemOf(r, f, index, boxNumber)
	case ecs.String:
		return itemOf(r, f, index, func(text string) float64 { return m.box(lua.LString(text)) })
	case ecs.Enum:
		return itemOf(r, f, index, func(choice uint8) float64 { return m.boxEnum(f, choice) })
	}
	return itemOf(r, f, index, m.boxEntity)
}

func itemOf[T any](r ecs.Record, f *field, index float64, box func(T) float64) float64 {
	items := *ecs.At[[]T](r, f.Field)
	if i, isInside := indexUpTo(index, len(items)); isInside {
		return box(items[i])
	}
	return boxNil()
}

// write sets a field to a value that fits it, and reports whether the entity has the component.
func (m *rowMachine) write(e ecs.Entity, f *field, x float64) bool {
	r := m.world.Peek(e, f.component)
	if !r.Valid() {
		return false
	}
	switch f.Kind {
	case ecs.Bool:
		x = float64(bit(isTruthy(x)))
	case ecs.Enum:
		choice := f.choice(x)
		if choice < 0 {
			return true
		}
		x = float64(choice)
	case ecs.Ref:
		x = float64(m.entity(x))
	}
	m.writes = append(m.writes, write{e, f, f.raw(r)})
	f.setRaw(e, r, x)
	return true
}

// undo takes back the present row's writes.
func (m *rowMachine) undo() {
	for _, w := range slices.Backward(m.writes) {
		w.field.setRaw(w.entity, m.world.Peek(w.entity, w.field.component), w.old)
	}
}

// choice returns what an enum stores for one of its strings. It returns -1 for a choice that the enum does not have,
// which a row can only have left as it was.
func (f *field) choice(x float64) int {
	return slices.IndexFunc(f.names, func(name float64) bool { return isSame(name, x) })
}

// raw returns what a field stores, as a number.
func (f *field) raw(r ecs.Record) float64 {
	switch f.Kind {
	case ecs.Bool:
		return float64(bit(*ecs.At[bool](r, f.Field)))
	case ecs.Enum:
		return float64(*ecs.At[uint8](r, f.Field))
	case ecs.Ref:
		return float64(*ecs.At[ecs.Entity](r, f.Field))
	}
	x, _ := r.Number(f.Field)
	return x
}

func (f *field) setRaw(e ecs.Entity, r ecs.Record, x float64) {
	f.component.NoteWrite(e)
	switch f.Kind {
	case ecs.Bool:
		*ecs.At[bool](r, f.Field) = x != 0
	case ecs.Int:
		*ecs.At[int32](r, f.Field) = int32(x)
	case ecs.Float:
		*ecs.At[float32](r, f.Field) = float32(x)
	case ecs.Double:
		*ecs.At[float64](r, f.Field) = x
	case ecs.Enum:
		*ecs.At[uint8](r, f.Field) = uint8(x)
	case ecs.Ref:
		*ecs.At[ecs.Entity](r, f.Field) = ecs.Entity(x)
		f.component.Touch(e)
	}
}
