package ecs

// A row's Go type may exist only at run time, so rows are reached through unsafe pointers. This file, the two
// cell files, journal_values.go and map.go hold all such code. Memory is always allocated with its true type,
// and pointers are always written as pointers, so the garbage collector sees every pointer.

import (
	"reflect"
	"unsafe"
)

const wordSize = unsafe.Sizeof(uintptr(0))

// An address is the start of a row or of one of its fields.
type address = unsafe.Pointer

// A layout knows how to allocate and copy rows of one type.
type layout struct {
	typ      reflect.Type
	size     uintptr
	pointers []bool // for each word of a row; nil if none is a pointer
	small    bool   // a row has 8 to 16 bytes and no pointers, as most do
}

func layoutOf(typ reflect.Type) layout {
	l := layout{typ: typ, size: typ.Size()}
	l.findPointers(typ, 0)
	l.small = l.pointers == nil && l.size >= 8 && l.size <= 16
	return l
}

func (l *layout) findPointers(typ reflect.Type, offset uintptr) {
	mark := func(offset uintptr) {
		if l.pointers == nil {
			l.pointers = make([]bool, l.size/wordSize)
		}
		l.pointers[offset/wordSize] = true
	}
	switch typ.Kind() {
	case reflect.Struct:
		for member := range typ.Fields() {
			l.findPointers(member.Type, offset+member.Offset)
		}
	case reflect.Array:
		for i := range uintptr(typ.Len()) {
			l.findPointers(typ.Elem(), offset+i*typ.Elem().Size())
		}
	case reflect.Interface:
		mark(offset)
		mark(offset + wordSize)
	case reflect.String, reflect.Slice, reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Chan, reflect.Func:
		mark(offset)
	}
}

func (l *layout) allocate(rows int) address {
	return reflect.MakeSlice(reflect.SliceOf(l.typ), rows, rows).UnsafePointer()
}

// copyRow makes a shallow copy of one row, so both rows share the arrays of their lists.
func (l *layout) copyRow(dst, src address) {
	switch {
	case l.pointers != nil:
		for i, isPointer := range l.pointers {
			to, from := unsafe.Add(dst, uintptr(i)*wordSize), unsafe.Add(src, uintptr(i)*wordSize)
			if isPointer {
				*(*address)(to) = *(*address)(from)
			} else {
				*(*uintptr)(to) = *(*uintptr)(from)
			}
		}
	case l.small:
		copySmall(dst, src, l.size)
	default:
		copy(bytesAt(dst, l.size), bytesAt(src, l.size))
	}
}

// copySmall copies a row of 8 to 16 bytes without pointers, as two words that may overlap.
// Unlike copyRow it is inlined, so edits of single entities use it where they can.
func copySmall(dst, src address, size uintptr) {
	tail := size - 8
	*(*[8]byte)(dst) = *(*[8]byte)(src)
	if tail > 0 {
		*(*[8]byte)(unsafe.Add(dst, tail)) = *(*[8]byte)(unsafe.Add(src, tail))
	}
}

// copyRows copies n rows between places that do not overlap.
func (l *layout) copyRows(dst, src address, n int) {
	if l.pointers == nil {
		copy(bytesAt(dst, uintptr(n)*l.size), bytesAt(src, uintptr(n)*l.size))
		return
	}
	reflect.Copy(reflect.SliceAt(l.typ, dst, n), reflect.SliceAt(l.typ, src, n))
}

// clearPointers zeroes an unused row that holds pointers, so that their targets can be garbage
// collected.
func (l *layout) clearPointers(row address) {
	for i, isPointer := range l.pointers {
		if isPointer {
			*(*address)(unsafe.Add(row, uintptr(i)*wordSize)) = nil
		} else {
			*(*uintptr)(unsafe.Add(row, uintptr(i)*wordSize)) = 0
		}
	}
}

func bytesAt(p address, n uintptr) []byte { return unsafe.Slice((*byte)(p), n) }

func sliceAt[T any](p address, n int) []T { return unsafe.Slice((*T)(p), n) }

func advance(p address, bytes uintptr) address { return unsafe.Add(p, bytes) }

func sizeOf[T any]() uintptr {
	var zero T
	return unsafe.Sizeof(zero)
}

// An interface value is two words: the address of its type, and the address of its value. A value that consists
// of one pointer, perhaps beside fields of no size, takes the place of that address.
type interfaceWords struct{ typ, value address }

// typeID returns a number that differs for each dynamic type, and is 0 for nil.
func typeID(value any) uintptr { return uintptr((*interfaceWords)(address(&value)).typ) }

// boxed returns the address of a value that is not just one pointer. The value must not be written.
func boxed(value any) address { return (*interfaceWords)(address(&value)).value }

// rowOf returns a Go value of the layout's type as a row, which must not be written.
func (l *layout) rowOf(value any) address {
	if l.size == wordSize && l.pointers != nil {
		pointer := boxed(value)
		return address(&pointer)
	}
	return boxed(value)
}
