package ecsbind

// An attempt is a run of Lua, such as a command, whose edits are undone if it fails. When an attempt is undone,
// later spawns reuse the ids of the entities that it spawned. A script may have kept such an entity in a
// variable, so every Lua object that refers to the entity is revoked: it gets the id None, and means an entity
// that is gone for good.

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
)

// A spawnRecord describes an entity that the current attempt has spawned.
type spawnRecord struct {
	handle  *handle
	earlier *handle  // the handle that had the entity's index before the spawn, or nil
	values  []*value // one for each component that the script has asked for
}

// Attempt calls run. Unless run reports success, Attempt undoes everything that scripts did
// meanwhile to the world, and to anything else that uses the world's journal.
func (w *World) Attempt(run func() (succeeded bool)) {
	if !w.journal.Begin() {
		run()
		return
	}
	succeeded := false
	defer func() {
		if succeeded {
			w.journal.Commit()
		} else {
			w.journal.Undo()
			w.revokeSpawns()
		}
		w.forgetSpawns()
	}()
	succeeded = run()
}

// CheckJournal raises an error if the world's undo journal is too full to record another edit of the current attempt.
func (w *World) CheckJournal(L *lua.LState) {
	if w.journal.Full() {
		api.Raisef(L, "a command or OnJoin may replace at most %d MiB of the world, which is kept to undo it; spread the work over several commands, or do it in a system", ecs.MaxJournalBytes>>20)
	}
}

// spawned returns the Lua value of an entity that a script has just spawned.
func (w *World) spawned(e ecs.Entity) lua.LValue {
	if !w.journal.Recording() {
		return w.Entity(e)
	}
	n := len(w.spawns)
	w.spawns = slices.Grow(w.spawns, 1)[:n+1] // This reuses an old record's values slice.
	b := &w.spawns[n]
	if i := int(e.Index()); i < len(w.handles.latest) {
		b.earlier = w.handles.latest[i]
	}
	b.handle = w.livingHandle(e)
	b.handle.spawnIndex = n
	return &b.handle.userdata
}

// Edit calls Go code that changes the world for a script, and raises its error. The code must use the journal.
// If the attempt is undone, the entities that the code has spawned are revoked like those of the script.
func (w *World) Edit(L *lua.LState, edit func() error) {
	w.mustWrite(L)
	before := w.journal.Len()
	err := edit()
	for e := range w.journal.SpawnedSince(before) {
		if w.world.Alive(e) {
			w.spawned(e)
		}
	}
	api.Check(L, err)
}

// spawnedValue returns the Lua object of a component if the current attempt has spawned the component's entity,
// or else nil. The object is recorded, so that it can be revoked.
func (w *World) spawnedValue(p place) *value {
	h := w.handles.latestOf(p.entity)
	if h == nil || h.spawnIndex >= len(w.spawns) || w.spawns[h.spawnIndex].handle != h {
		return nil
	}
	b := &w.spawns[h.spawnIndex]
	for _, v := range b.values {
		if v.component == p.component {
			return v
		}
	}
	v := w.newValue(p)
	b.values = append(b.values, v)
	return v
}

func (w *World) revokeSpawns() {
	for _, b := range slices.Backward(w.spawns) {
		h := b.handle
		w.handles.latest[h.id.Index()] = b.earlier
		w.handles.others.Remove(h.id)
		for _, v := range b.values {
			v.entity = ecs.None
		}
		for l := range h.views {
			l.entity = ecs.None
		}
		h.id, h.lists = ecs.None, nil
	}
}

func (w *World) forgetSpawns() {
	for i, b := range w.spawns {
		clear(b.values)
		w.spawns[i] = spawnRecord{values: b.values[:0]}
	}
	w.spawns = scratch.Reset(w.spawns)
}
