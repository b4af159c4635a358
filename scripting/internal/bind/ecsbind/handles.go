package ecsbind

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
)

// A handle is the Lua object of an entity. An id has only one handle at a time, so that entities
// work as table keys.
type handle struct {
	userdata   lua.LUserData
	w          *World
	batch      *handleBatch
	id         ecs.Entity
	lists      *list // the head of a linked list of the views of the entity's list fields
	spawnIndex int   // the entity's index in World.spawns, if the current attempt has spawned the entity
}

// A handleBatch is some handles that are allocated together, and share one weak pointer, which is costly to make.
// It is small because one kept handle keeps its whole batch in memory, with the batch's entries in
// handles.others, and the script's memory counts only the one handle.
type handleBatch [4]handle

// handles finds the handle of an id. A dead entity's handle is needed for as long as a script
// keeps it: a handler may learn of the death after the entity's index has been reused, and look
// the entity up in a table.
type handles struct {
	latest []*handle // by entity index; left empty in a player's binding, to save memory for each player
	others Cache[handleBatch]

	batch *handleBatch // the batch that new handles come from
	taken int          // how many of its handles are in use
}

func (hs *handles) find(e ecs.Entity) *handle {
	if h := hs.latestOf(e); h != nil {
		return h
	}
	if batch := hs.others.Find(e); batch != nil {
		for i := range batch {
			if batch[i].id == e {
				return &batch[i]
			}
		}
	}
	return nil
}

// take returns an unused handle.
func (hs *handles) take() *handle {
	if hs.batch == nil || hs.taken == len(hs.batch) {
		hs.batch, hs.taken = new(handleBatch), 0
	}
	h := &hs.batch[hs.taken]
	h.batch = hs.batch
	hs.taken++
	return h
}

func (hs *handles) latestOf(e ecs.Entity) *handle {
	if i := int(e.Index()); i < len(hs.latest) && hs.latest[i] != nil && hs.latest[i].id == e {
		return hs.latest[i]
	}
	return nil
}

func (hs *handles) addLiving(h *handle) {
	i := int(h.id.Index())
	if more := i + 1 - len(hs.latest); more > 0 {
		hs.latest = slices.Grow(hs.latest, more)[:i+1]
	}
	if earlier := hs.latest[i]; earlier != nil {
		hs.others.Add(earlier.id, earlier.batch)
	}
	hs.latest[i] = h
}

// Entity returns the Lua value of an entity, alive or not. None is nil.
func (w *World) Entity(e ecs.Entity) lua.LValue {
	if e == ecs.None {
		return lua.LNil
	}
	h := w.handles.find(e)
	if h == nil {
		h = w.handles.take()
		h.w, h.id, h.userdata.Value, h.userdata.Metatable = w, e, h, w.entityMeta
		if w.hooks.List == nil && w.world.Alive(e) {
			w.handles.addLiving(h)
		} else {
			w.handles.others.Add(e, h.batch)
		}
	}
	return &h.userdata
}

// livingHandle returns the handle of a living entity, and stores the handle in handles.latest, so that it is not
// garbage collected.
func (w *World) livingHandle(e ecs.Entity) *handle {
	h := held[handle](w.Entity(e))
	if w.handles.latestOf(e) == nil {
		w.handles.addLiving(h)
	}
	return h
}

// EntityOf returns the entity that a Lua value represents, or None.
func EntityOf(lv lua.LValue) ecs.Entity {
	if h := held[handle](lv); h != nil {
		return h.id
	}
	return ecs.None
}
