package ecs

import "github.com/tickwire/tickwire/internal/scratch"

// MaxJournalBytes is how much a Journal holds before it counts as full.
const MaxJournalBytes = 256 << 20

// These are the bytes that a journal counts for each entry and action, besides the values that
// they keep.
const (
	entryBytes  = 24
	actionBytes = 64
)

// Journal is an undo log for a world. Between Begin and Undo or Commit, it records the edits that are made
// through its own methods. At other times, those methods edit without recording. While the journal records,
// edits that bypass it (through World, a Map or a pointer) must not add or remove rows.
//
// Undo is exact: entities get their ids, values and rows back, later spawns get the ids that they would have got
// without the undone edits, and the tables and stores made since Begin are removed. Use Remember and OnUndo to
// undo state outside the world too.
type Journal struct {
	world   *World
	attempt uint64 // the number of the attempt under way, or 0
	begun   uint64 // how many attempts there have been
	tables  int    // how many tables the world had at Begin
	bytes   int

	entries []entry
	actions []func()
	formerValues
	// recent is a hash table of positions in entries, so that a loop that writes one field
	// again and again adds only one entry. It may hold stale positions from earlier attempts.
	recent [64]int32
}

type entryKind uint8

const (
	entrySpawn    entryKind = iota // at is 1 if the entity took a free index
	entryMove                      // the entity left a row; at is the row, and old is the table's id
	entryDespawn                   // as entryMove; old also has the entity's origin
	entryField                     // old is the field's value
	entryItem                      // old is the value of the list's item at the index at
	entryInserted                  // the list gained an item at the index at
	entryDeleted                   // the list lost the item at the index at; old is its value
)

// An entry says how to take back one edit. It has no pointers, so the collector skips it.
type entry struct {
	entity    Entity
	old       uint64
	at        uint32
	component uint16
	field     uint8
	kind      entryKind
}

// Journal returns the world's journal.
func (w *World) Journal() *Journal { return &w.journal }

// Begin starts an attempt: a transaction that Commit or Undo ends. It reports false inside
// another attempt, and during a loop, whose queued edits would apply after the attempt had
// ended.
func (j *Journal) Begin() bool {
	if j.Recording() || j.world.loops > 0 {
		return false
	}
	j.begun++
	j.attempt, j.tables = j.begun, len(j.world.tables)
	return true
}

// Recording reports whether an attempt is under way.
func (j *Journal) Recording() bool { return j.attempt != 0 }

// Attempt returns a number that differs for each attempt, and 0 outside them.
func (j *Journal) Attempt() uint64 { return j.attempt }

// Full reports whether the attempt has recorded more than MaxJournalBytes. The journal
// goes on recording, so it is for the caller to stop editing.
func (j *Journal) Full() bool { return j.bytes > MaxJournalBytes }

// OnUndo registers a function for Undo to call, and does nothing outside an attempt. Undo calls these functions
// in reverse order, after it has restored the entities.
func (j *Journal) OnUndo(action func()) {
	if j.Recording() {
		j.actions = append(j.actions, action)
		j.bytes += actionBytes
	}
}

// Remember saves a variable's current value, so that Undo restores it. Call it before changing the variable. For
// a slice, Undo reverts appends but not writes to the items.
func Remember[T any](j *Journal, variable *T) {
	if j.Recording() {
		old := *variable
		j.OnUndo(func() { *variable = old })
	}
}

// RememberKey is like Remember for one entry of a map. If the key is missing now, Undo deletes it.
func RememberKey[K comparable, V any](j *Journal, m map[K]V, key K) {
	if !j.Recording() {
		return
	}
	if old, had := m[key]; had {
		j.OnUndo(func() { m[key] = old })
	} else {
		j.OnUndo(func() { delete(m, key) })
	}
}

// Commit ends the attempt and keeps its edits.
func (j *Journal) Commit() {
	j.attempt = 0
	if j.bytes > 0 {
		clear(j.actions)
		j.entries, j.actions, j.bytes = scratch.Reset(j.entries), scratch.Reset(j.actions), 0
		j.formerValues.clear()
	}
}

// Undo ends the attempt and takes back its edits.
func (j *Journal) Undo() {
	j.attempt = 0
	for i := len(j.entries) - 1; i >= 0; i-- {
		switch e := j.entries[i]; e.kind {
		case entrySpawn:
			j.undoSpawn(e)
		case entryMove, entryDespawn:
			j.undoDeparture(e)
		default:
			j.undoWrite(e)
		}
	}
	for i := len(j.actions) - 1; i >= 0; i-- {
		j.actions[i]()
	}
	j.dropNewTables()
	j.Commit()
}

func (j *Journal) add(e entry) {
	j.entries = append(j.entries, e)
	j.bytes += entryBytes
}
