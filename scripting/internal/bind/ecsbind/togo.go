package ecsbind

import (
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// maxValues limits the number of values that ToGo copies. A copy can be huge if a table refers to another table
// many times.
const maxValues = 1 << 18

var errTooManyValues = fmt.Errorf("the data has more than %d values", maxValues)

// ToGo copies a Lua value into Go data of the types that package payload allows. Component values, lists and
// value types count as tables.
func (w *World) ToGo(L *lua.LState, lv lua.LValue) (any, error) {
	c := copier{w: w, l: L}
	return c.copy(lv, 0)
}

// Fields is like ToGo, for a table whose keys are names. For Lua's nil, it returns no fields and no error.
func (w *World) Fields(L *lua.LState, lv lua.LValue) (ecs.Fields, error) {
	data, err := w.ToGo(L, lv)
	if fields, named := data.(ecs.Fields); named || data == nil {
		return fields, err
	}
	if lv.Type() == lua.LTTable {
		return nil, errors.New("fields are given by name, as in { x = 1 }")
	}
	return nil, fmt.Errorf("expected a table of fields, or {} for none, got %s", api.TypeName(lv))
}

type copier struct {
	w      *World
	l      *lua.LState
	copied int
}

// count charges for one more value.
func (c *copier) count() error {
	vm.Charge(c.l, copyCost)
	if c.copied++; c.copied > maxValues {
		return errTooManyValues
	}
	return nil
}

func (c *copier) copy(lv lua.LValue, depth int) (any, error) {
	if err := c.count(); err != nil {
		return nil, err
	}
	switch lv := lv.(type) {
	case *lua.LNilType:
		return nil, nil
	case lua.LBool:
		return bool(lv), nil
	case lua.LNumber:
		return float64(lv), nil
	case lua.LString:
		return string(lv), nil
	case *lua.LTable:
		return c.copyTable(lv, depth+1)
	case *lua.LUserData:
		if !c.w.Owns(lv) && (holds[handle](lv) || holds[value](lv) || holds[list](lv)) {
			return nil, errors.New("an entity and its components mean nothing outside their room")
		}
		switch object := lv.Value.(type) {
		case *handle:
			return object.id, nil
		case *value:
			return c.copyValue(object.place, depth+1)
		case *list:
			items := c.w.items(c.l, object)
			n := items.Len()
			return c.copySequence(c.w.copyList(c.l, items), n, depth+1)
		}
		if names, numbers := values.Fields(lv); names != nil {
			fields := make(ecs.Fields, len(names))
			for i, name := range names {
				fields[name] = numbers[i]
			}
			return fields, nil
		}
	}
	return nil, fmt.Errorf("a %s is not data; use numbers, strings, booleans, entities and tables of them", api.TypeName(lv))
}

// copyValue copies a component's fields. It includes the fields that are nil, so that assigning the copy to
// another component clears an entity reference that is empty in the original.
func (c *copier) copyValue(p place, depth int) (_ any, err error) {
	record, fields := c.w.record(c.l, p), ecs.Fields{}
	declared := record.Schema().Fields()
	// Read all fields first: a charge may suspend the script and invalidate the record.
	read := make([]lua.LValue, len(declared))
	for i, f := range declared {
		read[i] = c.w.read(c.l, p, record, f)
	}
	for i, f := range declared {
		if fields[f.Name], err = c.copy(read[i], depth); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func (c *copier) copyTable(table *lua.LTable, depth int) (any, error) {
	if depth > payload.MaxDepth {
		return nil, fmt.Errorf("the data is nested more than %d deep, or contains itself", payload.MaxDepth)
	}
	if n := table.Len(); n > 0 && isList(table, n) {
		return c.copySequence(table, n, depth)
	}
	if hasOnlyNames(table) {
		return c.copyNamed(table, depth)
	}
	entries := map[any]any{}
	for k, item := range vm.Pairs(table) {
		key, err := c.copy(k, depth)
		if errors.Is(err, errTooManyValues) {
			return nil, err
		}
		if err != nil || !payload.IsKey(key) {
			return nil, fmt.Errorf("a key must be a string, a number or a boolean, got %s", api.TypeName(k))
		}
		if entries[key], err = c.copy(item, depth); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func hasOnlyNames(table *lua.LTable) bool {
	for key := range vm.Pairs(table) {
		if _, isName := key.(lua.LString); !isName {
			return false
		}
	}
	return true
}

func (c *copier) copyNamed(table *lua.LTable, depth int) (_ any, err error) {
	fields := ecs.Fields{}
	for key, item := range vm.Pairs(table) {
		if err = c.count(); err != nil {
			return nil, err
		}
		if fields[string(key.(lua.LString))], err = c.copy(item, depth); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

// isList reports whether the keys are 1 to n. A table of entities may have gaps, because a copy of a list field
// has a gap for each despawned entity.
func isList(table *lua.LTable, n int) bool {
	count, allEntities := 0, n <= ecs.MaxListItems
	for key, item := range vm.Pairs(table) {
		if _, ok := indexUpTo(key, n); !ok {
			return false
		}
		count, allEntities = count+1, allEntities && holds[handle](item)
	}
	return count == n || allEntities
}

func (c *copier) copySequence(table *lua.LTable, n, depth int) (_ any, err error) {
	items := make([]any, n)
	for i := range items {
		if items[i], err = c.copy(table.RawGetInt(i+1), depth); err != nil {
			return nil, err
		}
	}
	return items, nil
}
