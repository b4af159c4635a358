package luatest

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// maxShown is about how many characters of one value a message has.
const maxShown = 400

// A snapshot is a Lua value as assertions see it. Tables, components, lists and vectors are their contents.
type snapshot struct {
	value lua.LValue
	items map[lua.LValue]snapshot // nil unless the value counts as a table
}

func (t *test) snapshot(L *lua.LState, value lua.LValue, depth int) snapshot {
	vm.Charge(L, 20)
	table, isTable := t.contents(L, value).(*lua.LTable)
	if !isTable {
		return snapshot{value: value}
	} else if depth > payload.MaxDepth {
		api.Raisef(L, "the value is nested more than %d deep, or contains itself", payload.MaxDepth)
	}
	s := snapshot{value, map[lua.LValue]snapshot{}}
	for key, item := range vm.Pairs(table) {
		s.items[key] = t.snapshot(L, item, depth+1)
	}
	return s
}

// contents copies a component, a list or a vector into a table. It returns any other value as it is.
func (t *test) contents(L *lua.LState, value lua.LValue) lua.LValue {
	if value.Type() != lua.LTUserData || ecsbind.EntityOf(value) != ecs.None {
		return value
	}
	world := t.data
	for _, r := range t.rooms {
		if r.world.Owns(value) {
			world = r.world
		}
	}
	data, err := world.ToGo(L, value)
	if err != nil { // An object such as a room equals only itself.
		return value
	}
	return world.ToLua(L, data)
}

// A difference is the first place at which two values differ.
type difference struct {
	path      string // such as ".items[2]"; empty for the values themselves
	got, want snapshot
}

func compare(got, want snapshot) *difference {
	if got.items == nil || want.items == nil {
		if same(got.lua(), want.lua()) {
			return nil
		}
		return &difference{"", got, want}
	}
	for _, key := range sortedKeys(got, want) {
		if d := compare(got.items[key], want.items[key]); d != nil {
			if d.path = showKey(key) + d.path; d.path[0] != '[' {
				d.path = "." + d.path
			}
			return d
		}
	}
	return nil
}

// lua returns the value, which is nil for an item that a table lacks.
func (s snapshot) lua() lua.LValue { return cmp.Or(s.value, lua.LNil) }

// same also accepts a fraction as a field of the type float stores it, so that such a field can equal 0.1.
func same(got, want lua.LValue) bool {
	number, isNumber := want.(lua.LNumber)
	return got == want || isNumber && float64(number) != math.Floor(float64(number)) && got == lua.LNumber(float32(number))
}

// sortedKeys returns the keys that any of the tables has: numbers first, in order, and then the others by name.
func sortedKeys(tables ...snapshot) (keys []lua.LValue) {
	all := map[lua.LValue]snapshot{}
	for _, table := range tables {
		maps.Copy(all, table.items)
	}
	return slices.SortedFunc(maps.Keys(all), func(a, b lua.LValue) int {
		x, _ := a.(lua.LNumber)
		y, _ := b.(lua.LNumber)
		if order := cmp.Or(cmp.Compare(a.Type(), b.Type()), cmp.Compare(x, y)); order != 0 {
			return order
		}
		return cmp.Compare(showKey(a), showKey(b))
	})
}

// show writes a value as a script would.
func show(s snapshot) string {
	if s.items == nil {
		return showPlain(s.lua())
	} else if len(s.items) == 0 {
		return "{}"
	}
	var parts []string
	length := 0
	for n, key := range sortedKeys(s) {
		if length > maxShown {
			parts = append(parts, "...")
			break
		}
		part := show(s.items[key])
		if key != lua.LNumber(n+1) {
			part = showKey(key) + " = " + part
		}
		parts, length = append(parts, part), length+len(part)+len(", ")
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}

func showPlain(value lua.LValue) string {
	if e := ecsbind.EntityOf(value); e != ecs.None {
		return fmt.Sprint("entity ", e)
	} else if r := api.Held[room](value); r != nil {
		return "room " + r.Config().Name
	}
	switch value := value.(type) {
	case lua.LString:
		if len(value) > maxShown {
			return strconv.Quote(string(value[:maxShown])) + "..."
		}
		return strconv.Quote(string(value))
	case lua.LNumber:
		return strconv.FormatFloat(float64(value), 'f', -1, 64)
	case lua.LBool, *lua.LNilType:
		return value.String()
	}
	return "a " + api.TypeName(value)
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func showKey(key lua.LValue) string {
	if name, isText := key.(lua.LString); isText && identifier.MatchString(string(name)) {
		return string(name)
	}
	return "[" + showPlain(key) + "]"
}
