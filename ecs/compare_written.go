package ecs

import (
	"fmt"
	"slices"
)

// AuditWrites is for Tickwire's own tests, which set it before they make a world. Watchers then also compare what
// they would skip, and panic if they find a write that nobody has noted.
var AuditWrites bool

// compareWritten compares the rows of a column that may have been written since the last look; see writes.go. If
// those may be any rows, it reports false, and the caller must compare them all.
func (s *shadowColumn) compareWritten(t *Table, v Visitor) bool {
	c := s.component
	array, seen, settled := &c.arrays[t.id], s.writesSeen, s.settled
	s.settled, s.writesSeen = true, c.writes.count
	if !settled || !c.logsWrites && (s.exposedLists || array.isExposed()) {
		return false
	}
	if array.lastWrite > seen && !s.compareLogged(t, v, seen) {
		return false
	}
	if AuditWrites {
		rowRange{s, t, 0, t.Len()}.compare(auditor{}, 0)
	}
	return true
}

// compareLogged compares the blocks that the component's WriteLog has named since its count was seen. It reports
// false instead if the log has forgotten some, or if comparing the whole column is quicker.
func (s *shadowColumn) compareLogged(t *Table, v Visitor, seen uint64) bool {
	log := &s.component.writes
	written, complete := log.Since(seen)
	if !complete || s.schema.pointers == nil && int(log.count-seen)*BlockRows > t.Len() {
		return false
	}
	var buffer [recentWrites]int
	firsts := buffer[:0]
	for e := range written {
		if in, row := t.store.world.Locate(e); in == t {
			firsts = append(firsts, row/BlockRows*BlockRows)
		}
	}
	slices.Sort(firsts)
	for _, first := range slices.Compact(firsts) {
		rowRange{s, t, first, min(first+BlockRows, t.Len())}.compare(v, 0)
	}
	return true
}

// An auditor is the Visitor of the comparisons that AuditWrites adds, which report only changes.
type auditor struct{ Visitor }

func (auditor) Changed(b Block) {
	panic(fmt.Sprintf("ecs: %s was written through a Peek without a call of NoteWrite", b.Component.Name()))
}
