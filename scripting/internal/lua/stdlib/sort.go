package stdlib

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

// sort is table.sort, as a merge sort on a copy of the list. It is stable, takes n log n comparisons whatever the
// order function returns, and leaves the list unchanged if that function fails.
func sort(c call) int {
	list, length := c.editable()
	if length < 2 {
		return 0
	}
	c.require(length < math.MaxInt32, 1, "array too big")
	less := c.less
	if order := c.arg(2); order.Type() == lua.LTFunction {
		less = func(a, b lua.LValue) bool { return lua.LVAsBool(c.invoke(order, a, b)) }
	} else if order != lua.LNil {
		c.wrongType(2, "function")
	}
	c.allocate(tableBytes + 2*slotBytes*length)
	// The table held keeps the items on the stack, so they count as the script's memory even if the script empties
	// the list.
	items, held := make([]lua.LValue, length), c.L.CreateTable(int(length), 0)
	c.L.Push(held)
	for i := range items {
		items[i] = c.get(list, int64(i)+1)
		held.Append(items[i])
	}
	c.mergeSort(items, make([]lua.LValue, length/2), less)
	for i, item := range items {
		c.charge(1)
		c.set(list, int64(i)+1, item)
	}
	return 0
}

// mergeSort sorts items, and needs spare room for half of them.
func (c call) mergeSort(items, spare []lua.LValue, less func(a, b lua.LValue) bool) {
	middle := len(items) / 2
	if middle == 0 {
		return
	}
	c.mergeSort(items[:middle], spare, less)
	c.mergeSort(items[middle:], spare, less)
	left, right := spare[:copy(spare, items[:middle])], items[middle:]
	for i := 0; len(left) > 0; i++ {
		c.charge(1)
		if len(right) > 0 && less(right[0], left[0]) {
			items[i], right = right[0], right[1:]
		} else {
			items[i], left = left[0], left[1:]
		}
	}
}
