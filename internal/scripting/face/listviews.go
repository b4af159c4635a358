package face

// A list field behaves like a table in a field. A script that reads the field gets a
// view, which edits the entity's items. When the script assigns to the field, or takes
// the component away, the view is detached: it goes on with the old items as its own.

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scripting/vm"
)

// A list is a view of a list field of one entity.
type list struct {
	userdata lua.LUserData
	place
	field *ecs.Field // of the schema at its last use
	tally ecs.Tally
	own   *ecs.List // the items of a detached view
}

// Holds makes a list a vm.Holder.
func (l *list) Holds() (int, []lua.LValue) {
	if l.own == nil {
		return 0, nil
	}
	return l.own.Bytes(), nil
}

// list returns the view of a field. Where scripts can write, a field has one view at a
// time, which the entity's handle keeps.
func (w *World) list(p place, f *ecs.Field) lua.LValue {
	if w.hooks.Despawn == nil {
		return &w.newList(p, f).userdata
	}
	l := w.attached(p, f.Name)
	if l == nil {
		l = w.newList(p, f)
		h := w.livingHandle(p.entity)
		h.lists = append(h.lists, l)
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
	if h := w.handles.latestOf(p.entity); h != nil {
		for _, l := range h.lists {
			if l.component == p.component && l.field.Name == field {
				return l
			}
		}
	}
	return nil
}

// detachFrom detaches the views of an entity's component, or of all its components
// if c is nil. Call it before they go.
func (w *World) detachFrom(L *lua.LState, e ecs.Entity, c *ecs.Component) {
	if h := w.handles.latestOf(e); h != nil {
		for _, l := range slices.Backward(h.lists) {
			if c == nil || l.component == c {
				w.detach(L, l)
			}
		}
	}
}

// detach gives an attached view a copy of its items, unless Go code has taken them away.
func (w *World) detach(L *lua.LState, l *list) {
	record := w.world.Get(l.entity, l.component)
	if !record.Valid() {
		return
	}
	items := w.items(L, l)
	vm.Allocate(L, items.Bytes())
	l.own, l.tally = new(items.Clone()), ecs.Tally{}
	h := w.handles.latestOf(l.entity)
	h.lists = slices.DeleteFunc(h.lists, func(other *list) bool { return other == l })
}

// detachAssigned detaches the views of the fields that entity:Add is about to set, but not
// a view that is assigned to its own field. The patch is made from what the script has given.
func (w *World) detachAssigned(L *lua.LState, p place, patch ecs.Patch, given lua.LValue) {
	h := w.handles.latestOf(p.entity)
	if v := held[value](given); h == nil || v != nil && v.place == p {
		return
	}
	table, _ := given.(*lua.LTable)
	for _, l := range slices.Backward(h.lists) {
		isAssigned := l.component == p.component && patch.Sets(l.field.Name)
		if isAssigned && (table == nil || held[list](table.RawGetString(l.field.Name)) != l) {
			w.detach(L, l)
		}
	}
}
