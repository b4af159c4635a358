package ecsbind

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func (l *list) name() string { return l.component.Name() + "." + l.field.Name }

// items returns the items of a list. Like an ecs.Record, the result is valid only until the world is next edited.
func (w *World) items(L *lua.LState, l *list) ecs.List {
	if l.detached != nil {
		return *l.detached
	}
	record := w.record(L, l.place)
	f, err := record.Schema().Field(l.field.Name)
	if err != nil || !f.List || !w.reads(l.place, f) {
		api.Raisef(L, "the list %s of entity %d is no longer there", l.name(), l.entity)
	}
	l.field = f
	return record.TalliedList(f, &l.tally)
}

// edit returns the list in the call's first argument, and its items for writing. It raises an error if the
// script may not write.
func (w *World) edit(L *lua.LState) (*list, ecs.RecordedList) {
	w.mustWrite(L)
	l := held[list](L.Get(1))
	return l, w.editable(L, l)
}

// editable returns a list's items for writing. Edits of a detached view are not journaled: like
// any other Lua value, a detached view is not undone.
func (w *World) editable(L *lua.LState, l *list) ecs.RecordedList {
	if l.detached != nil {
		return ecs.RecordedList{List: *l.detached}
	}
	return w.journal.List(l.entity, l.component, w.items(L, l))
}

// growList raises an error if there is no memory for a list to grow by this many bytes. The bytes count against
// the world's limit or, for a detached view, against the script's.
func (w *World) growList(L *lua.LState, l *list, bytes int64) {
	if l.detached == nil {
		w.grow(L, l.place, l.field, bytes)
	} else if bytes > 0 {
		vm.Allocate(L, int(bytes))
	}
}

// checkEdit raises err unless it is nil. Before raising, it charges the script in proportion to the list's
// length, because a list of strings adds up its bytes before it refuses an item.
func checkEdit(L *lua.LState, length int, err error) {
	if err != nil {
		vm.Charge(L, length/bulkPerInstruction)
		vm.Raise(L, err)
	}
}

// indexUpTo converts a Lua key to a zero-based index, and reports whether the key is a whole number from 1 to last.
func indexUpTo(key lua.LValue, last int) (int, bool) {
	n, _ := key.(lua.LNumber)
	return int(n) - 1, n >= 1 && n <= lua.LNumber(last) && n == lua.LNumber(int(n))
}

func (l *list) checkIndex(L *lua.LState, key lua.LValue, length int) int {
	i, ok := indexUpTo(key, length+1)
	if !ok {
		api.Raisef(L, "%s: the index must be a whole number from 1 to %d, not %.40s", l.name(), length+1, api.Key(key))
	}
	return i
}

func (w *World) length(L *lua.LState) int {
	return api.Result(L, lua.LNumber(w.items(L, held[list](L.Get(1))).Len()))
}

func (w *World) getItem(L *lua.LState) int {
	items := w.items(L, held[list](L.Get(1)))
	if i, ok := indexUpTo(L.Get(2), items.Len()); ok {
		return api.Result(L, w.item(items.Get(i)))
	}
	if L.Get(2) == lua.LString("Length") {
		return w.length(L)
	}
	return api.Result(L, lua.LNil)
}

// setItem implements list[i] = value. Assigning just past the end appends, and setting the last item to nil
// shortens the list.
func (w *World) setItem(L *lua.LState) int {
	l, items := w.edit(L)
	n := items.Len()
	i, item := l.checkIndex(L, L.Get(2), n), w.storable(L, l.place, l.field, L.Get(3))
	switch {
	case i == n && item == nil:
	case i == n:
		w.growList(L, l, items.Growth(i, item))
		checkEdit(L, items.Len(), items.Insert(i, item))
	case i == n-1 && item == nil:
		items.Delete(i)
	default:
		w.growList(L, l, items.Growth(i, item))
		checkEdit(L, items.Len(), items.Set(i, item))
	}
	l.written(l.field)
	return 0
}

func (w *World) insert(L *lua.LState) int {
	l, items := w.edit(L)
	i := items.Len()
	if L.GetTop() == 3 {
		i = l.checkIndex(L, L.Get(2), i)
	} else if L.GetTop() != 2 {
		api.Raisef(L, "table.insert takes a list, perhaps a position, and a value")
	}
	vm.Charge(L, (items.Len()-i)/bulkPerInstruction)
	item := w.storable(L, l.place, l.field, L.Get(-1))
	w.growList(L, l, items.Growth(items.Len(), item))
	checkEdit(L, items.Len(), items.Insert(i, item))
	l.written(l.field)
	return 0
}

func (w *World) removeItem(L *lua.LState) int {
	l, items := w.edit(L)
	n := items.Len()
	i := n - 1
	if key := L.Get(2); key != lua.LNil && key != lua.LNumber(n) {
		i = l.checkIndex(L, key, n)
	}
	if i < 0 || i == n {
		return api.Result(L, lua.LNil)
	}
	vm.Charge(L, (n-i)/bulkPerInstruction)
	removed := w.item(items.Get(i))
	items.Delete(i)
	l.written(l.field)
	return api.Result(L, removed)
}

// nextIndex is the step function of ipairs. It continues past the nil of an entity that is gone.
func (w *World) nextIndex(L *lua.LState) int {
	items, i := w.items(L, held[list](L.Get(1))), L.OptInt(2, 0)
	if i < 0 || i >= items.Len() {
		return api.Result(L, lua.LNil)
	}
	return pair(L, lua.LNumber(i+1), w.item(items.Get(i)))
}

// nextItem is Lua's next for a list. As with a table, it skips nil items.
func (w *World) nextItem(L *lua.LState) int {
	items, from := w.items(L, held[list](L.Get(1))), max(L.OptInt(2, 0), 0)
	for i := from; i < items.Len(); i++ {
		if item := w.item(items.Get(i)); item != lua.LNil {
			vm.Charge(L, i-from)
			return pair(L, lua.LNumber(i+1), item)
		}
	}
	vm.Charge(L, items.Len()-from)
	return api.Result(L, lua.LNil)
}

func sameList(L *lua.LState) int {
	a, b := held[list](L.Get(1)), held[list](L.Get(2))
	return api.Result(L, lua.LBool(a.detached == nil && b.detached == nil && a.place == b.place && a.field.Name == b.field.Name))
}

func describeList(L *lua.LState) int {
	l := held[list](L.Get(1))
	if l.detached != nil {
		return api.Result(L, lua.LString("a former "+l.name()))
	}
	return api.Result(L, lua.LString(fmt.Sprintf("%s of entity %d", l.name(), l.entity)))
}
