package ecs

import (
	"fmt"
	"slices"
)

// AuditWrites is for Tickwire's own tests, which set it before they make a world. Watchers then also compare what
// they would skip, and panic if they find a write that nobody has noted.
var AuditWrites bool

// compareWritten compares the rows of a column that may have been written since the last look; see writes.go.
func (w *Watcher) compareWritten(s *shadowColumn, t *Table, v Visitor) {
	c, all := s.component, rowRange{s, t, 0, t.Len()}
	array, seen := &c.arrays[t.id], s.writesSeen
	allAreNoted := s.settled && (c.logsWrites || !s.exposedLists && !array.isExposed())
	s.settled, s.writesSeen = true, c.writes.count
	switch {
	case !allAreNoted:
		w.compare(all, v)
	case array.lastWrite > seen:
		w.compareLogged(all, seen, v)
	case AuditWrites:
		all.compare(auditor{}, 0)
	}
}

// compareLogged compares the blocks of a column that the component's WriteLog has named since its count was seen.
// It compares them all if the log has forgotten some, or if that is quicker.
func (w *Watcher) compareLogged(all rowRange, seen uint64, v Visitor) {
	s, t, log := all.shadow, all.table, &all.shadow.component.writes
	written, complete := log.Since(seen)
	if !complete || s.schema.pointers == nil && int(log.count-seen)*BlockRows > t.Len() {
		w.compare(all, v)
		return
	}
	var buffer [recentWrites]int
	firsts := buffer[:0]
	for e := range written {
		if in, row := t.store.world.Locate(e); in == t {
			firsts = append(firsts, row/BlockRows*BlockRows)
		}
	}
	slices.Sort(firsts)
	firsts = slices.Compact(firsts)
	for _, first := range firsts {
		w.compare(all.block(first), v)
	}
	for first := 0; AuditWrites && first < t.Len(); first += BlockRows {
		if !slices.Contains(firsts, first) {
			all.block(first).compare(auditor{}, 0)
		}
	}
}

// compare compares some rows at once, or at the end of the look if their component is under Parallel.
func (w *Watcher) compare(r rowRange, v Visitor) {
	if r.shadow.parallel {
		w.split.add(r)
	} else {
		r.compare(v, 0)
	}
}

// block returns the part of r that is the block at the row first.
func (r rowRange) block(first int) rowRange {
	return rowRange{r.shadow, r.table, first, min(first+BlockRows, r.end)}
}

// An auditor is the Visitor of the comparisons that AuditWrites adds, which report only changes.
type auditor struct{ Visitor }

func (auditor) Changed(b Block) {
	panic(fmt.Sprintf("ecs: %s was written through a Peek without a call of NoteWrite", b.Component.Name()))
}
