package ecsbind

// The spawns that follow an undone attempt get the ids that its own had. A script may have
// kept one of its entities in a variable, so all that stands for such an entity is revoked:
// it gets the id None, and means an entity that is gone for ever.

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
)

// A birth is an entity that the attempt under way has spawned.
type birth struct {
	handle  *handle
	earlier *handle  // the latest of its index before the spawn, or nil
	values  []*value // one for each component that the script has asked for
}

// Attempt calls run, and unless that reports success, undoes all that scripts have done
// meanwhile to the world and to whatever else uses its journal.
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
			w.revokeBirths()
		}
		w.forgetBirths()
	}()
	succeeded = run()
}

// CheckJournal raises an error if the attempt under way has no room to record another edit.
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
	n := len(w.births)
	w.births = slices.Grow(w.births, 1)[:n+1] // This reuses the array for the values.
	b := &w.births[n]
	if i := int(e.Index()); i < len(w.handles.latest) {
		b.earlier = w.handles.latest[i]
	}
	b.handle = w.livingHandle(e)
	b.handle.birth = n
	return &b.handle.userdata
}

// newbornValue returns the value of a place if the attempt has spawned its entity, or else nil.
func (w *World) newbornValue(p place) *value {
	h := w.handles.latestOf(p.entity)
	if h == nil || h.birth >= len(w.births) || w.births[h.birth].handle != h {
		return nil
	}
	b := &w.births[h.birth]
	for _, v := range b.values {
		if v.component == p.component {
			return v
		}
	}
	v := w.newValue(p)
	b.values = append(b.values, v)
	return v
}

func (w *World) revokeBirths() {
	for _, b := range slices.Backward(w.births) {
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

func (w *World) forgetBirths() {
	for i, b := range w.births {
		clear(b.values)
		w.births[i] = birth{values: b.values[:0]}
	}
	w.births = scratch.Reset(w.births)
}
