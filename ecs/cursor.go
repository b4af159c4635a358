package ecs

import "slices"

// firstRun is how many ids a Cursor copies from a table at first. A table that has no
// more rows than this is copied when the cursor is made, and needs no history.
const firstRun = 32

// Cursor iterates over the entities that matched a query when the cursor was made. It returns each entity once,
// even if the world is edited meanwhile. It copies the ids only as they are asked for, so a loop that ends early
// does not pay for the rest. A cursor does not need to be closed.
type Cursor struct {
	copied []Entity // the ids of small tables that have not been given yet
	spans  []span
	run    []Entity // the buffer for the rows of large tables
}

// A span is the range of rows of a large table that a cursor has not returned yet.
type span struct {
	after     int // how many of the cursor's copied ids lie between the previous span and this span
	history   *history
	since     int // the length of the history's log when the cursor was made
	next, end int
}

// A history is an undo log that lets cursors read the ids that a table's rows held earlier.
// Cursors are never closed, so the history ends by itself, when its log has grown about as
// large as a copy of the ids.
type history struct {
	table *Table   // nil once the history has ended
	final []Entity // the table's ids when the history ended
	rows  int      // no cursor reads beyond this many rows
	log   []formerRow
}

type formerRow struct {
	row    int
	entity Entity
}

// Cursor returns a cursor over the entities that match now. Unlike a loop over the query, a
// cursor does not cause edits to be queued. Use it only on the goroutine that owns the world.
func (q *Query) Cursor() Cursor {
	var c Cursor
	before := 0
	for _, t := range q.matching() {
		if t.Len() <= firstRun {
			c.copied = append(c.copied, t.entities...)
			continue
		}
		if t.history == nil {
			t.history = &history{table: t}
		}
		t.history.rows = max(t.history.rows, t.Len())
		c.spans = append(c.spans, span{after: len(c.copied) - before, history: t.history, since: len(t.history.log), end: t.Len()})
		before = len(c.copied)
	}
	return c
}

// Next returns the next ids, in a slice that is valid until the next call and is empty at the
// end. Some of the entities may have been despawned or may not match any more: see
// Query.Contains. The result work is the number of ids that Next had to read.
func (c *Cursor) Next() (ids []Entity, work int) {
	if len(c.spans) == 0 {
		ids, c.copied = c.copied, nil
		return ids, len(ids)
	}
	s := &c.spans[0]
	if s.after > 0 {
		ids, c.copied, s.after = c.copied[:s.after], c.copied[s.after:], 0
		return ids, len(ids)
	}
	// Each run reads the whole log, so runs double in length to keep their number small.
	n := min(max(firstRun, s.next), s.end-s.next)
	c.run = slices.Grow(c.run[:0], n)[:n]
	work = n + s.history.recall(c.run, s.next, s.since)
	if s.next += n; s.next == s.end {
		s.history, c.spans = nil, c.spans[1:]
	}
	return c.run, work
}

// Len returns the number of ids that Next has yet to give.
func (c *Cursor) Len() int {
	n := len(c.copied)
	for _, s := range c.spans {
		n += s.end - s.next
	}
	return n
}

// recall fills dst with the ids that the table held, starting at the row first, at the time when the log's
// length was since. It returns how many entries of the log it has read.
func (h *history) recall(dst []Entity, first, since int) int {
	now := h.final
	if h.table != nil {
		now = h.table.entities
	}
	copy(dst, now[min(first, len(now)):])
	for _, former := range slices.Backward(h.log[since:]) {
		if i := former.row - first; i >= 0 && i < len(dst) {
			dst[i] = former.entity
		}
	}
	return len(h.log) - since
}

// noteDrop logs the two rows that change when a row is removed. Call it before the removal.
func (h *history) noteDrop(row int) {
	if len(h.log) > h.rows/4 {
		h.end()
		return
	}
	ids := h.table.entities
	h.log = append(h.log, formerRow{row, ids[row]}, formerRow{len(ids) - 1, ids[len(ids)-1]})
}

// end stops the logging and saves a copy of the table's ids for the cursors. The table may then change in any way.
func (h *history) end() {
	h.final = slices.Clone(h.table.entities[:min(h.rows, h.table.Len())])
	h.table.history, h.table = nil, nil
}
