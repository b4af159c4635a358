package ecs

// A cell is one field of one row. See memory.go for why this file is unsafe.

import (
	"bytes"
	"reflect"
	"slices"
	"unsafe"
)

// cellOps are the operations on the cells of one Go type.
type cellOps struct {
	load   func(cell address) any
	store  func(cell address, value any)
	equal  func(a, b address) bool
	assign func(dst, src address) // a list is copied into dst's own array
	detach func(cell address)     // a list gets an array of its own
}

// Floats are compared by their bits, so that a NaN that stays a NaN does not count as a
// change.
var scalarOps, listOps = func() (scalars, lists [Ref + 1]cellOps) {
	scalars[Bool], lists[Bool] = opsFor[bool, bool]()
	scalars[Int], lists[Int] = opsFor[int32, int32]()
	scalars[Float], lists[Float] = opsFor[float32, uint32]()
	scalars[Double], lists[Double] = opsFor[float64, uint64]()
	scalars[String], lists[String] = opsFor[string, string]()
	scalars[Enum], lists[Enum] = opsFor[uint8, uint8]()
	scalars[Ref], lists[Ref] = opsFor[Entity, Entity]()
	return scalars, lists
}()

func opsFor[T any, Bits comparable]() (scalar, list cellOps) {
	scalar = cellOps{
		load:   func(cell address) any { return *(*T)(cell) },
		store:  func(cell address, value any) { *(*T)(cell) = value.(T) },
		equal:  func(a, b address) bool { return *(*Bits)(a) == *(*Bits)(b) },
		assign: func(dst, src address) { *(*T)(dst) = *(*T)(src) },
	}
	isText := reflect.TypeFor[T]().Kind() == reflect.String
	list = cellOps{
		load:  func(cell address) any { return append([]T{}, *(*[]T)(cell)...) },
		store: func(cell address, value any) { *(*[]T)(cell) = append([]T(nil), value.([]T)...) },
		equal: func(a, b address) bool {
			x, y := *(*[]Bits)(a), *(*[]Bits)(b)
			if isText {
				return slices.Equal(x, y)
			}
			return bytes.Equal(bytesOf(x), bytesOf(y))
		},
		assign: func(dst, src address) { *(*[]T)(dst) = append((*(*[]T)(dst))[:0], *(*[]T)(src)...) },
		detach: func(cell address) { *(*[]T)(cell) = append([]T(nil), *(*[]T)(cell)...) },
	}
	return scalar, list
}

func bytesOf[T any](items []T) []byte {
	return bytesAt(address(unsafe.SliceData(items)), uintptr(len(items))*sizeOf[T]())
}

func (f *Field) ops() *cellOps {
	if f.List {
		return &listOps[f.Kind]
	}
	return &scalarOps[f.Kind]
}

func (f *Field) equal(a, b address) bool { return f.ops().equal(a, b) }

// reflected returns a cell as a settable value.
func (f *Field) reflected(cell address) reflect.Value { return reflect.NewAt(f.storage, cell).Elem() }

func (f *Field) mustBeStoredAs(typ reflect.Type) {
	if f.storage != typ {
		panic("ecs: field " + f.Name + " is stored as " + f.storage.String() + ", not as " + typ.String())
	}
}

// At returns a pointer to one field of a record. Writes through the pointer skip the checks that Set makes. T
// must be the Go type of the field's Kind, or a slice of that type for a list; At panics otherwise.
func At[T any](r Record, f *Field) *T {
	f.mustBeStoredAs(reflect.TypeFor[T]())
	return (*T)(r.cell(f))
}

// As returns a pointer to a record as the Go struct that stores it. It panics if that struct is not T.
func As[T any](r Record) *T {
	if r.schema.typ != reflect.TypeFor[T]() {
		panic("ecs: " + r.schema.name + " is not stored as " + reflect.TypeFor[T]().String())
	}
	return (*T)(r.row)
}

// Cells is one field of every row of a table.
type Cells[T any] struct {
	first  address
	stride uintptr
	rows   int
}

// CellsOf returns a field of component c across a table that has it. T is as for At.
func CellsOf[T any](t *Table, c *Component, f *Field) Cells[T] {
	c.arrays[t.id].expose()
	return PeekCells[T](t, c, f)
}

// PeekCells is CellsOf for a caller that only reads, or that notes its writes. See World.Peek.
func PeekCells[T any](t *Table, c *Component, f *Field) Cells[T] {
	f.mustBeStoredAs(reflect.TypeFor[T]())
	if t.Len() == 0 {
		return Cells[T]{}
	}
	if c.arrays[t.id].data == nil {
		panic("ecs: the table has no " + c.Name())
	}
	return Cells[T]{Record{c.schema, c.arrays[t.id].data}.cell(f), c.schema.size, t.Len()}
}

// At returns a pointer to the field in one row.
func (c Cells[T]) At(row int) *T {
	if uint(row) >= uint(c.rows) {
		panic("ecs: row out of range")
	}
	return (*T)(unsafe.Add(c.first, uintptr(row)*c.stride))
}
