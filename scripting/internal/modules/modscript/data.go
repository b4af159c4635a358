package modscript

import (
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// These are the sizes, in bytes, that values count as in the limits on tables and commands. A string also counts
// its length, and the keys of a sequence count nothing.
const (
	smallSize = 2 // a boolean or a string
	wordSize  = 8 // a number, an entity or a table
)

// copyCost is the charge, in instructions, for copying one entry of a table out of Lua.
const copyCost = 4

// A copier copies a Lua table into Go data. It gives up as soon as the data passes the
// limit, which bounds the memory that the copy takes.
type copier struct {
	l           *lua.LState
	limit, size int
	path        []*lua.LTable // the tables that are being copied, outermost first
	// object converts Lua functions and API objects. If object is nil, such values are left out of the copy.
	object func(lua.LValue) (any, error)
}

func (c *copier) all(table lua.LValue) (data any, size int, err error) {
	if data, err = c.copy(table); err != nil {
		return nil, 0, err
	}
	c.size = measure(data).size
	return data, c.size, c.grow(0)
}

func (c *copier) grow(bytes int) error {
	if c.size += bytes; c.size > c.limit {
		return fmt.Errorf("the data is larger than %d KiB", c.limit>>10)
	}
	return nil
}

// copy converts one Lua value. It returns nil for a value that is left out.
func (c *copier) copy(lv lua.LValue) (data any, err error) {
	switch lv := lv.(type) {
	case *lua.LTable:
		return c.copyTable(lv)
	case lua.LBool:
		data = bool(lv)
	case lua.LNumber:
		data = float64(lv)
	case lua.LString:
		data = string(lv)
	default:
		if c.object == nil {
			return nil, nil
		}
		if data, err = c.object(lv); err != nil {
			return nil, err
		}
	}
	return data, c.grow(measure(data).size)
}

func (c *copier) copyTable(table *lua.LTable) (any, error) {
	switch {
	case slices.Contains(c.path, table):
		return nil, errors.New("the data has a cycle: a table contains itself")
	case len(c.path) == payload.MaxDepth:
		return nil, fmt.Errorf("the data is nested more than %d deep", payload.MaxDepth)
	}
	c.path = append(c.path, table)
	entries := map[any]any{}
	for key, item := vm.Next(c.l, table, lua.LNil); key != lua.LNil; key, item = vm.Next(c.l, table, key) {
		if err := c.copyEntry(entries, key, item); err != nil {
			return nil, err
		}
	}
	c.path = c.path[:len(c.path)-1]
	vm.Charge(c.l, 2*copyCost)
	return narrow(entries), c.grow(wordSize)
}

func (c *copier) copyEntry(entries map[any]any, lk, lv lua.LValue) error {
	vm.Charge(c.l, copyCost)
	var key any
	keySize := 0
	switch lk := lk.(type) {
	case lua.LString:
		key, keySize = string(lk), len(lk)
	case lua.LNumber:
		key = float64(lk)
	case lua.LBool:
		key = bool(lk)
	default:
		if c.object != nil {
			return fmt.Errorf("a key must be a string, a number or a boolean, got %s", api.TypeName(lk))
		}
		return nil
	}
	item, err := c.copy(lv)
	if err != nil || item == nil {
		return err
	}
	entries[key] = item
	return c.grow(keySize)
}

// narrow returns the entries as a list if their keys are 1 to n, and otherwise as a map.
func narrow(entries map[any]any) any {
	var list []any
	for item := entries[1.0]; item != nil; item = entries[float64(len(list)+1)] {
		list = append(list, item)
	}
	if len(list) > 0 && len(list) == len(entries) {
		return list
	}
	return payload.Narrow(entries)
}

// A footprint says how large some Go data is.
type footprint struct {
	size     int // the bytes that count against limits
	weight   int // about how many bytes the data takes in Go's heap
	entities int
}

func measure(data any) (f footprint) {
	f.add(data)
	return f
}

func (f *footprint) add(data any) {
	const valueWeight = 32
	f.weight += valueWeight
	size := wordSize
	switch data := data.(type) {
	case nil, bool:
		size = smallSize
	case string:
		size, f.weight = smallSize+len(data), f.weight+len(data)
	case ecs.Entity:
		f.entities++
	case []any:
		for _, item := range data {
			f.add(item)
		}
	case map[string]any:
		addEntries(f, data)
	case map[any]any:
		addEntries(f, data)
	}
	f.size += size
}

func addEntries[K comparable](f *footprint, entries map[K]any) {
	const mapWeight = 256
	f.weight += mapWeight
	for key, item := range entries {
		f.add(key)
		f.add(item)
	}
}
