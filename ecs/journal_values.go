package ecs

import "github.com/tickwire/tickwire/internal/scratch"

// formerValues holds the old values that do not fit in a journal's entries. Lists are not copied, because
// nothing writes to a list's array once the world has stopped using that array.
type formerValues struct {
	texts   []string
	lists   [][]byte   // the headers of slices of any type; see memory.go
	rows    []rowStack // by component id
	stacked []int      // the ids of the components whose stacks of rows are in use
}

// keepValue saves a value that is not a list. It returns the value's bits, or the length of a
// string.
func (v *formerValues) keepValue(kind Kind, cell address) uint64 {
	switch kind {
	case Int, Float:
		return uint64(*(*uint32)(cell))
	case Double, Ref:
		return *(*uint64)(cell)
	case String:
		v.texts = append(v.texts, *(*string)(cell))
		return uint64(len(*(*string)(cell)))
	}
	return uint64(*(*uint8)(cell))
}

func (v *formerValues) restoreValue(kind Kind, cell address, bits uint64) {
	switch kind {
	case Int, Float:
		*(*uint32)(cell) = uint32(bits)
	case Double, Ref:
		*(*uint64)(cell) = bits
	case String:
		*(*string)(cell) = pop(&v.texts)
	default:
		*(*uint8)(cell) = uint8(bits)
	}
}

// keepList saves a list, and returns how many bytes the saved list keeps in memory.
func (v *formerValues) keepList(r Record, f *Field) int {
	v.lists = append(v.lists, *(*[]byte)(r.cell(f)))
	return int(f.storage.Size()) + r.TalliedList(f, &Tally{}).Bytes()
}

func (v *formerValues) restoreList(cell address) { *(*[]byte)(cell) = pop(&v.lists) }

// keepRow saves a component's value, and returns how many bytes the saved value keeps in
// memory.
func (v *formerValues) keepRow(c *Component, r Record) int {
	if more := c.id + 1 - len(v.rows); more > 0 {
		v.rows = append(v.rows, make([]rowStack, more)...)
	}
	p := &v.rows[c.id]
	if p.rows == 0 {
		v.stacked = append(v.stacked, c.id)
	}
	row := p.push(r.schema)
	r.schema.copyRow(p.at(row), r.row)
	return int(r.bytes())
}

func (v *formerValues) restoreRow(c *Component, row address) {
	p := &v.rows[c.id]
	p.rows--
	p.schema.copyRow(row, p.at(p.rows))
	p.schema.clearPointers(p.at(p.rows))
}

// maxReusedRows is the largest capacity at which a stack of rows is kept for the next attempt.
const maxReusedRows = 4096

func (v *formerValues) clear() {
	for _, id := range v.stacked {
		if v.rows[id].clear(); v.rows[id].capacity > maxReusedRows {
			v.rows[id] = rowStack{}
		}
	}
	clear(v.texts)
	clear(v.lists)
	v.texts, v.lists, v.stacked = scratch.Reset(v.texts), scratch.Reset(v.lists), v.stacked[:0]
}

func pop[T any](stack *[]T) (top T) {
	last := len(*stack) - 1
	top, (*stack)[last] = (*stack)[last], top
	*stack = (*stack)[:last]
	return top
}
