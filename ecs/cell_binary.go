package ecs

// Rows are written in pages of pageRows. In a page, the cells of one field are written
// one after the other, row by row:
//
//	bool, enum       1 byte
//	int, float       4 bytes, little-endian
//	double, entity   8 bytes, little-endian
//	string           a text
//	list             a count, and the items
//
// See memory.go for why this file is unsafe.

import (
	"encoding/binary"
	"slices"

	"github.com/tickwire/tickwire/internal/encoding/pack"
)

// pageRows is the number of rows in a page. It is small enough that a page stays in the
// processor's cache while its fields are written in turn. It is part of the stored format.
const pageRows = 256

// A run is a sequence of equally spaced values of one kind: one field in consecutive rows, or
// the items of a list.
type run struct {
	first  address
	stride uintptr
	n      int
}

func (r run) at(i int) address { return advance(r.first, uintptr(i)*r.stride) }

func (f *Field) inRows(rows address, n int) run {
	return run{advance(rows, f.offset), f.schema.size, n}
}

// items returns the items of a list cell. Slices of all item types have the same header.
func (f *Field) items(cell address) run {
	list := *(*[]byte)(cell)
	if len(list) == 0 {
		return run{}
	}
	return run{address(&list[0]), kindSizes[f.Kind], len(list)}
}

func entityRun(entities []Entity) run {
	if len(entities) == 0 {
		return run{}
	}
	return run{address(&entities[0]), sizeOf[Entity](), len(entities)}
}

func (s *Schema) appendRows(dst []byte, rows address, n int) []byte {
	for first := 0; first < n; first += pageRows {
		dst = s.appendPage(dst, advance(rows, uintptr(first)*s.size), min(pageRows, n-first))
	}
	return dst
}

func (s *Schema) appendPage(dst []byte, rows address, n int) []byte {
	for _, f := range s.fields {
		cells := f.inRows(rows, n)
		if !f.List {
			dst = appendRun(dst, f.Kind, cells)
			continue
		}
		for row := range n {
			items := f.items(cells.at(row))
			dst = appendRun(pack.AppendUint(dst, items.n), f.Kind, items)
		}
	}
	return dst
}

func appendRun(dst []byte, kind Kind, values run) []byte {
	if kind == String {
		return appendTexts(dst, values)
	}
	size := int(kindSizes[kind])
	start, end := len(dst), len(dst)+values.n*size
	if start == end {
		return dst
	}
	dst = slices.Grow(dst, end-start)[:end]
	switch first := address(&dst[start]); size {
	case 1:
		out := dst[start:]
		for i := range out {
			out[i] = *(*uint8)(values.at(i))
		}
	case 4:
		out := sliceAt[[4]byte](first, values.n)
		for i := range out {
			binary.LittleEndian.PutUint32(out[i][:], *(*uint32)(values.at(i)))
		}
	default:
		out := sliceAt[[8]byte](first, values.n)
		for i := range out {
			binary.LittleEndian.PutUint64(out[i][:], *(*uint64)(values.at(i)))
		}
	}
	return dst
}

func appendTexts(dst []byte, values run) []byte {
	for i := range values.n {
		if text := *(*string)(values.at(i)); text == "" {
			dst = append(dst, 0)
		} else {
			dst = pack.AppendText(dst, text)
		}
	}
	return dst
}

// readRows reads n rows that appendRows wrote. Ignore its result if the reader has failed.
func (s *Schema) readRows(r *pack.Reader, n int) (rows column) {
	if n*len(s.fields) > len(r.Rest) {
		r.Fail("the values of %s are cut short", s.name)
		return rows
	}
	rows.schema = s
	rows.resize(0, max(n, 1))
	for first := 0; first < n; first += pageRows {
		s.readPage(r, rows.at(first), min(pageRows, n-first))
	}
	return rows
}

func (s *Schema) readPage(r *pack.Reader, rows address, n int) {
	for _, f := range s.fields {
		cells := f.inRows(rows, n)
		if !f.List {
			readRun(r, f.Kind, cells)
			continue
		}
		for row := range n {
			list, length := f.reflected(cells.at(row)), r.Count()
			list.Grow(length)
			list.SetLen(length)
			readRun(r, f.Kind, f.items(cells.at(row)))
		}
	}
}

func readRun(r *pack.Reader, kind Kind, values run) {
	if kind == String {
		for i := range values.n {
			*(*string)(values.at(i)) = r.Text()
		}
		return
	}
	size := int(kindSizes[kind])
	in := r.Take(uint64(values.n * size))
	for i := range len(in) / size {
		switch cell := values.at(i); {
		case kind == Bool:
			*(*bool)(cell) = in[i] != 0
		case size == 1:
			*(*uint8)(cell) = in[i]
		case size == 4:
			*(*uint32)(cell) = binary.LittleEndian.Uint32(in[4*i:])
		default:
			*(*uint64)(cell) = binary.LittleEndian.Uint64(in[8*i:])
		}
	}
}
