package ecs

// A Watcher compares only the columns that may have been written. A column may have been written if:
//
//   - It is exposed: a pointer, slice or Record that leads into it has been handed out. Its holder may keep that and
//     write at any time, so the column stays exposed for good. Every accessor exposes, except those named Peek.
//   - A write has been noted since the last look. The world notes its own writes, and code that writes through a
//     Peek must call NoteWrite or NoteWrites.

import (
	"iter"
	"sync/atomic"
)

// An array is what loops and watchers need to know of a column.
type array struct {
	data      address // nil if the table lacks the component, or has never had a row
	exposed   uint32  // 0 or 1, and 0 while data is nil; any thread of a frozen world may set it
	lastWrite uint64  // the count of the component's WriteLog after the column's latest noted write
}

// expose marks the column as exposed. It reads first, since an atomic load is much cheaper than a store.
func (a *array) expose() {
	if atomic.LoadUint32(&a.exposed) == 0 && a.data != nil {
		atomic.StoreUint32(&a.exposed, 1)
	}
}

func (a *array) isExposed() bool { return atomic.LoadUint32(&a.exposed) != 0 }

// isExposed reports whether any of the component's columns is exposed, or was until an undo dropped its table.
func (c *Component) isExposed() bool {
	for i := range c.arrays {
		if c.arrays[i].isExposed() {
			return true
		}
	}
	return c.wasExposed
}

// hasExposedLists reports whether code may hold a list of the component. A list's items stay where they are when
// their entity moves to another table, so that code may write to any column.
func (c *Component) hasExposedLists() bool { return c.schema.lists != nil && c.isExposed() }

// WriteCount returns a number that grows whenever a value of the component is written. It reports false if a column is
// exposed, so that the number may miss writes.
func (c *Component) WriteCount() (count uint64, isComplete bool) {
	return c.writes.count, !c.isExposed()
}

// NoteWrite tells watchers and EditLogs that the component of e is written. Call it for each write through a Peek,
// before any watcher looks again. The world must not be frozen.
func (c *Component) NoteWrite(e Entity) {
	c.noteValue(e)
	for _, log := range c.logs {
		log.noteWrite(e)
	}
}

// noteValue is the part of NoteWrite that serves watchers.
func (c *Component) noteValue(e Entity) {
	if at, alive := c.world.locate(e); alive {
		c.writes.note(e)
		c.arrays[at.table].lastWrite = c.writes.count
	}
}

// NoteWrites tells watchers that any rows of the component in a table are written. It is otherwise like NoteWrite,
// but adds nothing to EditLogs.
func (c *Component) NoteWrites(t *Table) {
	c.writes.count += recentWrites + 1 // The log no longer remembers all writes since any earlier count.
	c.arrays[t.id].lastWrite = c.writes.count
}

// recentWrites is how many writes a WriteLog remembers.
const recentWrites = 256

// WriteLog counts the noted writes to one component, and remembers the entities of the latest. It sees what an add
// replaces, what a journal undoes, and whatever is passed to NoteWrite.
type WriteLog struct {
	count  uint64
	recent []Entity // a ring, made by the first write
}

// LogWrites returns the component's WriteLog. By calling it, the program promises to note every write, also
// through an accessor that exposes. Watchers then compare only the values that have been written, which suits
// large values that seldom change.
func (c *Component) LogWrites() *WriteLog {
	c.logsWrites = true
	return &c.writes
}

// LogsWrites reports whether LogWrites has been called.
func (c *Component) LogsWrites() bool { return c.logsWrites }

// Count returns a number that grows with each write.
func (l *WriteLog) Count() uint64 { return l.count }

// Since loops over the entities that have been written since Count returned count. It reports false if the log
// no longer remembers them all.
func (l *WriteLog) Since(count uint64) (iter.Seq[Entity], bool) {
	return func(yield func(Entity) bool) {
		for i := count; i < l.count && yield(l.recent[i%recentWrites]); i++ {
		}
	}, l.count-count <= recentWrites
}

func (l *WriteLog) note(e Entity) {
	if l.recent == nil {
		l.recent = make([]Entity, recentWrites)
	}
	l.recent[l.count%recentWrites] = e
	l.count++
}
