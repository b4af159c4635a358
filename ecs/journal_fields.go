package ecs

// This file records and takes back the writes to fields and to the items of lists.

// Writing records the old value of the field f of r, which is the component c of e. Call it
// before writing to the field.
func (j *Journal) Writing(e Entity, c *Component, r Record, f *Field) {
	if j.attempt != 0 {
		j.noteField(e, c, r, f)
	}
}

func (j *Journal) noteField(e Entity, c *Component, r Record, f *Field) {
	note := entry{kind: entryField, entity: e, component: uint16(c.id), field: uint8(f.index)}
	if f.List { // Record every assignment, since earlier entries for items refer to the replaced array.
		j.bytes += j.keepList(r, f)
		j.add(note)
		return
	}
	recent := &j.recent[(int(e)*29+c.id*7+f.index)&(len(j.recent)-1)]
	if int(*recent) < len(j.entries) {
		if known := &j.entries[*recent]; known.entity == e && known.component == note.component && known.field == note.field && known.kind == entryField {
			return
		}
	}
	*recent = int32(len(j.entries))
	j.addWithValue(note, f.Kind, r.cell(f))
}

func (j *Journal) addWithValue(note entry, kind Kind, cell address) {
	if note.old = j.keepValue(kind, cell); kind == String {
		j.bytes += int(kindSizes[String] + uintptr(note.old))
	}
	j.add(note)
}

// RecordedList is a List whose edits a journal records.
type RecordedList struct {
	List
	journal   *Journal // nil if nothing is recorded
	entity    Entity
	component *Component
}

// List wraps l, a field of the component c of e, so that its edits are recorded.
func (j *Journal) List(e Entity, c *Component, l List) RecordedList {
	if !j.Recording() {
		return RecordedList{List: l}
	}
	return RecordedList{l, j, e, c}
}

// Set calls List.Set and records the edit.
func (l RecordedList) Set(i int, value any) error {
	l.note(entryItem, i)
	return l.List.Set(i, value)
}

// SetAll calls List.SetAll and records the edit.
func (l RecordedList) SetAll(values any) error {
	if j := l.journal; j != nil {
		j.noteField(l.entity, l.component, j.world.Peek(l.entity, l.component), l.field)
	}
	return l.List.SetAll(values)
}

// Insert calls List.Insert and records the edit.
func (l RecordedList) Insert(i int, value any) error {
	err := l.List.Insert(i, value)
	if err == nil {
		l.note(entryInserted, i)
	}
	return err
}

// Delete calls List.Delete and records the edit.
func (l RecordedList) Delete(i int) {
	l.note(entryDeleted, i)
	l.List.Delete(i)
}

func (l *RecordedList) note(kind entryKind, i int) {
	j := l.journal
	if j == nil {
		return
	}
	note := entry{kind: kind, entity: l.entity, component: uint16(l.component.id), field: uint8(l.field.index), at: uint32(i)}
	if kind == entryInserted {
		j.add(note)
	} else {
		j.addWithValue(note, l.field.Kind, l.items.Index(i).Addr().UnsafePointer())
	}
	if l.field.Kind == String && l.tally.recordedIn != j.attempt {
		tally := l.tally
		tally.recordedIn = j.attempt
		j.OnUndo(func() { *tally = Tally{} })
	}
}

func (j *Journal) undoWrite(write entry) {
	c := j.world.components[write.component]
	r, f, i := j.world.Peek(write.entity, c), c.schema.fields[write.field], int(write.at)
	switch {
	case write.kind == entryField && f.List:
		j.restoreList(r.cell(f))
	case write.kind == entryField:
		j.restoreValue(f.Kind, r.cell(f), write.old)
	case write.kind == entryItem:
		j.restoreValue(f.Kind, r.TalliedList(f, nil).items.Index(i).Addr().UnsafePointer(), write.old)
	case write.kind == entryInserted:
		r.TalliedList(f, nil).closeGap(i)
	default:
		j.restoreValue(f.Kind, r.TalliedList(f, nil).openGap(i).Addr().UnsafePointer(), write.old)
	}
	c.noteValue(write.entity)
	if f.Kind == Ref {
		c.Touch(write.entity)
	}
}
