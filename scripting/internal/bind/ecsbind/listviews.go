package ecsbind

// A list field behaves like a Lua table stored in a field. A script that reads the field gets a
// view, which edits the entity's items. When the script assigns to the field, or removes the
// component, the view is detached: it keeps the old items as its own copy.

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// A list is a view of a list field of one entity.
type list struct {
	userdata lua.LUserData
	place
	field    *ecs.Field // the field in the schema that was current at the last use
	tally    ecs.Tally
	detached *ecs.List // the items of a detached view
	next     *list     // the next view that is attached to the same entity
}

// Holds implements vm.Holder.
func (l *list) Holds() (int, []lua.LValue) {
	if l.detached == nil {
		return 0, nil
	}
	return l.detached.Bytes(), nil
}

// list returns the view of a field. Where scripts can write, a field has one view at a
// time, which the entity's handle keeps.
func (w *World) list(p place, f *ecs.Field) lua.LValue {
	if w.hooks.Family == nil {
		return &w.newList(p, f).userdata
	}
	l := w.attached(p, f.Name)
	if l == nil {
		l = w.newList(p, f)
		w.livingHandle(p.entity).attach(l)
	}
	return &l.userdata
}

func (w *World) newList(p place, f *ecs.Field) *list {
	l := &list{place: p, field: f}
	l.userdata = lua.LUserData{Value: l, Metatable: w.listMeta}
	return l
}

// attached returns the view of a field, or nil if no script has asked for one.
func (w *World) attached(p place, field string) *list {
	return w.handles.latestOf(p.entity).view(p.component, field)
}

// views iterates over the attached views of a handle, which may be nil. The loop's body may detach
// them.
func (h *handle) views(yield func(*list) bool) {
	if h == nil {
		return
	}
	for l := h.lists; l != nil; {
		next := l.next
		if !yield(l) {
			return
		}
		l = next
	}
}

func (h *handle) view(c *ecs.Component, field string) *list {
	for l := range h.views {
		if l.component == c && l.field.Name == field {
			return l
		}
	}
	return nil
}

func (h *handle) attach(l *list) { h.lists, l.next, l.detached = l, h.lists, nil }

func (h *handle) release(l *list) {
	link := &h.lists
	for *link != l {
		link = &(*link).next
	}
	*link, l.next, l.tally = l.next, nil, ecs.Tally{}
}

// detachFrom detaches the views of an entity's component, or of all its components if c is nil.
// Call it before the components are removed.
func (w *World) detachFrom(L *lua.LState, e ecs.Entity, c *ecs.Component) {
	for l := range w.handles.latestOf(e).views {
		if c == nil || l.component == c {
			w.detach(L, l)
		}
	}
}

// detachAssigned detaches the views of the list fields that entity:Add is about to set, except a view that is
// being assigned back to its own field. given is the script's argument, from which the patch was made.
func (w *World) detachAssigned(L *lua.LState, p place, patch ecs.Patch, given lua.LValue) {
	if v := held[value](given); v != nil && v.place == p {
		return
	}
	table, _ := given.(*lua.LTable)
	for l := range w.handles.latestOf(p.entity).views {
		isAssigned := l.component == p.component && patch.Sets(l.field.Name)
		if isAssigned && (table == nil || held[list](table.RawGetString(l.field.Name)) != l) {
			w.detach(L, l)
		}
	}
}

// detach gives an attached view its own copy of the items, unless Go code has already removed the
// component.
func (w *World) detach(L *lua.LState, l *list) {
	if !w.world.Has(l.entity, l.component) {
		return
	}
	items, h := w.items(L, l), w.handles.latestOf(l.entity)
	vm.Allocate(L, items.Bytes())
	l.detached = new(items.Clone())
	h.release(l)
	if w.journal.Recording() {
		w.journal.OnUndo(func() { h.reattach(l) })
	}
}

// reattach undoes detach. If the field has got another view since then, that view is revoked: it no longer
// refers to any entity.
func (h *handle) reattach(l *list) {
	if later := h.view(l.component, l.field.Name); later != nil {
		h.release(later)
		later.entity = ecs.None
	}
	h.attach(l)
}
