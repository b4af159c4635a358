package ecs

import (
	"iter"
	"slices"
)

// recentWrites is how many writes a WriteLog remembers.
const recentWrites = 256

// WriteLog counts the writes to one component, and remembers the entities of the latest. It sees what an add
// replaces, what a journal undoes, and whatever is passed to NoteWrite.
type WriteLog struct {
	count  uint64
	recent [recentWrites]Entity
}

// LogWrites returns the component's WriteLog. By calling it, the program promises to call NoteWrite for every
// write through a pointer or a Record. Watchers then compare only the values that have been written, which suits
// large values that seldom change.
func (c *Component) LogWrites() *WriteLog {
	if c.writes == nil {
		c.writes = new(WriteLog)
	}
	return c.writes
}

// LogsWrites reports whether LogWrites has been called.
func (c *Component) LogsWrites() bool { return c.writes != nil }

// Count returns the number of writes so far.
func (l *WriteLog) Count() uint64 { return l.count }

// Since loops over the entities that have been written since Count returned count. It reports false if the log
// no longer remembers them all.
func (l *WriteLog) Since(count uint64) (iter.Seq[Entity], bool) {
	return func(yield func(Entity) bool) {
		for i := count; i < l.count && yield(l.recent[i%recentWrites]); i++ {
		}
	}, l.count-count <= recentWrites
}

// note records a write. A nil log ignores it.
func (l *WriteLog) note(e Entity) {
	if l != nil {
		l.recent[l.count%recentWrites] = e
		l.count++
	}
}

// compareWritten compares only the blocks of a table that the component's WriteLog names. If that would not be
// enough, it reports false, and the caller must compare them all.
func (s *shadowColumn) compareWritten(t *Table, v Visitor) bool {
	log := s.component.writes
	written, complete := log.Since(s.writesSeen)
	enough := s.settled && complete
	s.settled, s.writesSeen = true, log.count
	if !enough {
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
