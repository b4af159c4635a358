package stdlib

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// Globals returns a table with the basic functions and the libraries, and makes
// the string library the methods of strings.
func (l *Library) Globals(L *lua.LState) *lua.LTable {
	globals := L.CreateTable(0, 40)
	globals.RawSetString("_G", globals)
	globals.RawSetString("_VERSION", lua.LString("Lua 5.4"))
	l.Next, l.NextItem = L.NewFunction(l.bind(entry{"next", next})), L.NewFunction(l.bind(entry{"for iterator", nextItem}))
	globals.RawSetString("next", l.Next)
	l.fill(L, globals, []entry{
		{"assert", assert},
		{"getmetatable", getMetatable},
		{"ipairs", func(c call) int { return c.result(l.NextItem, c.value(1), lua.LNumber(0)) }},
		{"pairs", func(c call) int { return pairs(c, l.Next) }},
		{"print", printLine},
		{"rawequal", rawEqual},
		{"rawget", rawGet},
		{"rawlen", rawLength},
		{"rawset", rawSet},
		{"select", selectArguments},
		{"setmetatable", setMetatable},
		{"tonumber", toNumber},
		{"tostring", func(c call) int { return c.result(lua.LString(c.describe(c.value(1)))) }},
		{"type", func(c call) int { return c.result(lua.LString(c.value(1).Type().String())) }},
		{"unpack", unpack},
	})
	text, textMeta := l.stringLibrary(L), L.CreateTable(0, 1)
	textMeta.RawSetString("__index", text)
	L.SetMetatable(lua.LString(""), textMeta)
	globals.RawSetString("math", l.mathLibrary(L))
	globals.RawSetString("string", text)
	globals.RawSetString("table", l.tableLibrary(L))
	globals.RawSetString("utf8", l.utf8Library(L))
	return globals
}

func assert(c call) int {
	switch {
	case lua.LVAsBool(c.value(1)):
	case c.args == 1:
		c.fail("assertion failed!")
	case c.arg(2).Type() == lua.LTString:
		c.allocate(int64(len(c.text(2))))
		c.fail("%s", c.text(2))
	default:
		c.L.Error(c.arg(2), 0)
	}
	return c.args
}

func getMetatable(c call) int { return c.result(c.L.GetMetatable(c.value(1))) }

func setMetatable(c call) int {
	table, meta := c.table(1), c.arg(2)
	if _, isTable := meta.(*lua.LTable); !isTable && (c.args < 2 || !IsNil(meta)) {
		c.wrongType(2, "nil or table")
	}
	if !IsNil(table.Metatable) && c.L.GetMetaField(table, "__metatable") != lua.LNil {
		c.fail("cannot change a protected metatable")
	}
	table.Metatable = meta
	return c.result(table)
}

func pairs(c call, next lua.LValue) int {
	object := c.value(1)
	handler := c.L.GetMetaField(object, "__pairs")
	if handler == lua.LNil {
		return c.result(next, object, lua.LNil)
	}
	c.L.Push(handler)
	c.L.Call(c.result(object), 3)
	return 3
}

func next(c call) int {
	key, value := c.host.Next(c.L, c.table(1), c.arg(2))
	if key == lua.LNil {
		return c.result(lua.LNil)
	}
	return c.result(key, value)
}

func nextItem(c call) int {
	i := c.integer(2) + 1
	if item := c.get(c.arg(1), i); item != lua.LNil {
		return c.result(lua.LNumber(i), item)
	}
	return c.result(lua.LNil)
}

// hashed charges for hashing or comparing a value.
func (c call) hashed(value lua.LValue) lua.LValue {
	if text, ok := value.(lua.LString); ok {
		c.charge(len(text) / copiedPerOne)
	}
	return value
}

func rawEqual(c call) int { return c.result(lua.LBool(c.hashed(c.value(1)) == c.value(2))) }

func rawGet(c call) int { return c.result(RawGet(c.table(1), c.hashed(c.value(2)))) }

func rawLength(c call) int {
	switch object := c.arg(1).(type) {
	case lua.LString:
		return c.result(lua.LNumber(len(object)))
	case *lua.LTable:
		return c.result(lua.LNumber(c.host.Length(c.L, object)))
	}
	c.wrongType(1, "table or string")
	return 0
}

func rawSet(c call) int {
	table, key, value := c.table(1), c.value(2), c.value(3)
	if key == lua.LNil {
		c.fail("table index is nil")
	}
	if number, ok := key.(lua.LNumber); ok && math.IsNaN(float64(number)) {
		c.fail("table index is NaN")
	}
	c.host.RawSet(c.L, table, key, value)
	return c.result(table)
}

func selectArguments(c call) int {
	count := int64(c.args - 1)
	c.charge(c.args / 8)
	if text, ok := c.arg(1).(lua.LString); ok && strings.HasPrefix(string(text), "#") {
		return c.result(lua.LNumber(count))
	}
	first := c.integer(1)
	if first < 0 {
		first += count + 1
	}
	c.require(first >= 1, 1, "index out of range")
	return int(max(count-first+1, 0))
}

func toNumber(c call) int {
	if c.absent(2) {
		if number, ok := c.toNumber(c.value(1)); ok {
			return c.result(lua.LNumber(number))
		}
		return c.result(lua.LNil)
	}
	base := c.integer(2)
	text, ok := c.arg(1).(lua.LString)
	if !ok {
		c.wrongType(1, "string")
	}
	c.require(base >= 2 && base <= 36, 2, "base out of range")
	c.charge(len(text) / 4)
	if number, ok := numeric.ParseInBase(strings.Trim(string(text), numeric.Spaces), int(base)); ok {
		return c.result(c.exactNumber(number))
	}
	return c.result(lua.LNil)
}

func printLine(c call) int {
	const lineCost = 50
	line := buffer{c: c}
	for n := 1; n <= c.args; n++ {
		if c.charge(1); n > 1 {
			line.addByte('\t')
		}
		line.add(c.describe(c.arg(n)))
	}
	c.charge(lineCost + line.built.Len()/scannedPerOne)
	if c.host.Print != nil {
		c.host.Print(line.built.String())
	}
	return 0
}
