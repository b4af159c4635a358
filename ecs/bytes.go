package ecs

// This file counts the bytes of components for Config.MaxBytes: their rows, the items of
// their lists, and their text. A string counts each time that it is stored, as in a save.

import (
	"math"
	"reflect"
)

func (w *World) limitBytes(limit int64) {
	w.quota = Quota{Limit: limit, Measure: w.measure, What: "the world's components", Setting: "limits.componentMiB"}
	if limit <= 0 {
		w.quota.Limit, w.quota.left = math.MaxInt64, math.MaxInt64
	}
}

// Bytes measures the world's components, those of queued edits included.
func (w *World) Bytes() int64 {
	bytes, _ := w.measure()
	return bytes
}

// Grow reserves bytes under Config.MaxBytes. Call it before a write that makes a string or a
// list longer. It returns ErrTooLarge if the bytes do not fit. Spawn and Add reserve their
// own.
func (w *World) Grow(bytes int64) error {
	if w.frozen {
		return ErrFrozen
	}
	return w.quota.Take(bytes)
}

// growTo reserves the bytes that an entity gains when its component c is replaced by value.
func (w *World) growTo(e Entity, value Record, c *Component) error {
	bytes := value.bytes()
	if old := w.Peek(e, c); old.Valid() {
		bytes -= old.bytes()
	}
	return w.Grow(bytes)
}

// ReviewBytes makes Config.MaxBytes account for edits that did not call Grow, such as writes
// through pointers. It schedules a new measurement of the world whenever the number of
// entities has grown by a sixteenth. A room calls it in each tick.
func (w *World) ReviewBytes() {
	w.quota.Reconsider()
	if w.count > w.measuredAt+w.measuredAt/16 && w.quota.Limit < math.MaxInt64 {
		w.quota.left, w.quota.granted = 0, 0
	}
}

func (w *World) measure() (bytes, steps int64) {
	w.measuredAt = w.count
	// An undo may bring back data that this measurement finds to be gone.
	w.journal.OnUndo(func() { w.quota.left, w.quota.granted = 0, 0 })
	for _, t := range w.tables[nowhere+1:] {
		for i := range t.columns {
			b, s := t.columns[i].measure(t.Len())
			bytes, steps = bytes+b, steps+s
		}
	}
	for _, c := range w.components {
		if c.queued.rows > 0 {
			b, s := c.queued.measure(c.queued.rows)
			bytes, steps = bytes+b, steps+s
		}
	}
	for i := range w.queue {
		e := &w.queue[i]
		if bytes += w.growthBy(None, e.patches); e.template != nil {
			bytes += e.template.bytes
		}
	}
	return bytes, steps + int64(len(w.queue))
}

func (c *column) measure(rows int) (bytes, steps int64) {
	bytes, steps = int64(rows)*int64(c.schema.size), 1
	for _, f := range c.schema.variableFields {
		steps += int64(rows)
		for row := range rows {
			cell := advance(c.at(row), f.offset)
			if bytes += f.cellBytes(cell); f.List && f.Kind == String {
				steps += int64(listLen(cell))
			}
		}
	}
	return bytes, steps
}

// growthBy returns how many bytes the patches would add to the entity e. Pass None as e for a new entity.
func (w *World) growthBy(e Entity, patches []Patch) (bytes int64) {
	for _, p := range patches {
		old := w.Peek(e, p.component)
		if !old.Valid() {
			old = p.component.schema.defaults
			bytes += old.bytes()
		}
		if old.schema.variableFields == nil {
			continue
		}
		if p.whole != nil {
			bytes += Record{old.schema, p.whole}.bytes() - old.bytes()
		}
		for _, a := range p.values {
			if a.field.schema == old.schema {
				bytes += old.Growth(a.field, a.value)
			}
		}
	}
	return bytes
}

// Growth returns how many bytes the record would gain if Set stored a value in a field.
func (r Record) Growth(f *Field, value any) int64 {
	if !f.List && f.Kind != String {
		return 0
	}
	return valueBytes(reflect.ValueOf(value), f.Kind) - f.cellBytes(r.cell(f))
}

// Growth returns how many bytes the list would gain if value were stored as item i. Pass Len
// as i to ask about an insertion.
func (l List) Growth(i int, value any) int64 {
	var text string
	if l.field.Kind == String {
		text, _ = value.(string)
	}
	if i == l.Len() {
		return int64(kindSizes[l.field.Kind]) + int64(len(text))
	}
	return int64(len(text) - textLength(l.items.Index(i)))
}

// valueBytes returns the bytes that a value will hold outside its row once it is stored in a
// string field or a list field.
func valueBytes(value reflect.Value, kind Kind) (bytes int64) {
	switch value.Kind() {
	case reflect.String:
		return int64(value.Len())
	case reflect.Slice, reflect.Array:
		for i := 0; kind == String && i < value.Len(); i++ {
			bytes += int64(textLength(reflect.ValueOf(value.Index(i).Interface())))
		}
		return bytes + int64(value.Len())*int64(kindSizes[kind])
	}
	return 0
}

// bytes returns the memory that a record takes, with its strings and lists.
func (r Record) bytes() int64 {
	bytes := int64(r.schema.size)
	for _, f := range r.schema.variableFields {
		bytes += f.cellBytes(advance(r.row, f.offset))
	}
	return bytes
}

// cellBytes returns the bytes that a string or a list holds outside its row.
func (f *Field) cellBytes(cell address) int64 {
	switch {
	case !f.List:
		return int64(len(*(*string)(cell)))
	case f.Kind == String:
		return int64(listLen(cell))*int64(kindSizes[String]) + int64(countText(*(*[]string)(cell)))
	}
	return int64(listLen(cell)) * int64(kindSizes[f.Kind])
}

// listLen returns the length of a list of any item type. All slices have the same header.
func listLen(cell address) int { return len(*(*[]struct{})(cell)) }
