package stdlib

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

func (l *Library) tableLibrary(L *lua.LState) *lua.LTable {
	return l.fill(L, L.CreateTable(0, 7), []entry{
		{"concat", concat}, {"insert", insert}, {"move", move}, {"pack", pack},
		{"remove", remove}, {"sort", sort}, {"unpack", unpack},
	})
}

// sequence returns argument n, which is a table or has all of these metamethods.
func (c call) sequence(n int, events ...string) lua.LValue {
	object := c.arg(n)
	if object.Type() != lua.LTTable {
		for _, event := range events {
			if c.L.GetMetaField(object, event) == lua.LNil {
				c.wrongType(n, "table")
			}
		}
	}
	return object
}

// editable returns the first argument, which must be a list that can be read and written, and the list's length.
func (c call) editable() (lua.LValue, int64) {
	list := c.sequence(1, "__index", "__newindex", "__len")
	return list, c.length(list)
}

func insert(c call) int {
	list, length := c.editable()
	at := length + 1
	switch c.args {
	case 2:
	case 3:
		at = c.integer(2)
		c.require(uint64(at-1) < uint64(length+1), 2, "position out of bounds")
		c.copyItems(list, at, list, at+1, length+1-at, true)
	default:
		c.fail("wrong number of arguments to 'insert'")
	}
	c.set(list, at, c.arg(c.args))
	return 0
}

func remove(c call) int {
	list, length := c.editable()
	at := c.integerOr(2, length)
	c.require(at == length || uint64(at-1) <= uint64(length), 2, "position out of bounds")
	c.L.Push(c.get(list, at))
	c.copyItems(list, at+1, list, at, length-at, false)
	c.set(list, max(at, length), lua.LNil)
	return 1
}

func move(c call) int {
	first, last, to := c.integer(2), c.integer(3), c.integer(4)
	targetArg := 5
	if c.absent(targetArg) {
		targetArg = 1
	}
	source, target := c.sequence(1, "__index"), c.sequence(targetArg, "__newindex")
	if last >= first {
		c.require(first > 0 || last < math.MaxInt64+first, 3, "too many elements to move")
		count := last - first + 1
		c.require(to <= math.MaxInt64-count+1, 4, "destination wrap around")
		overlaps := to > first && to <= last && c.L.Equal(source, target)
		c.copyItems(source, first, target, to, count, overlaps)
	}
	return c.result(target)
}

func (c call) copyItems(source lua.LValue, from int64, target lua.LValue, to, count int64, lastFirst bool) {
	const hashedCost = 6 // an item outside the array is looked up in a map, and again to store it
	for done := range count {
		i := done
		if lastFirst {
			i = count - 1 - done
		}
		if inArray(from+i) && inArray(to+i) {
			c.charge(1)
		} else {
			c.charge(hashedCost)
		}
		c.set(target, to+i, c.get(source, from+i))
	}
}

func concat(c call) int {
	list := c.sequence(1, "__index", "__len")
	length := c.length(list)
	separator, first, last := c.textOr(2, ""), c.integerOr(3, 1), c.integerOr(4, length)
	joined := buffer{c: c}
	for i := first; i <= last; i++ {
		c.charge(1)
		item := c.get(list, i)
		text, ok := c.toText(item)
		if !ok {
			c.fail("invalid value (%s) at index %d in table for 'concat'", item.Type(), i)
		}
		if i > first {
			joined.add(separator)
		}
		joined.add(text)
	}
	return c.result(joined.value())
}

func pack(c call) int {
	c.allocate(2*tableBytes + int64(c.args)*slotBytes)
	packed := c.L.CreateTable(c.args, 1)
	for n := 1; n <= c.args; n++ {
		packed.RawSetInt(n, c.arg(n))
	}
	packed.RawSetString("n", lua.LNumber(c.args))
	return c.result(packed)
}

func unpack(c call) int {
	list, first, last := c.arg(1), c.integerOr(2, 1), c.integerOr(3, 0)
	if c.absent(3) {
		last = c.length(list)
	}
	if first > last {
		return 0
	}
	count := uint64(last-first) + 1
	c.reserve(count, "too many results to unpack")
	for i := first; i <= last; i++ {
		c.L.Push(c.get(list, i))
	}
	return int(count)
}
