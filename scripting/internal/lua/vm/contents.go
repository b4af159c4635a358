package vm

import lua "github.com/yuin/gopher-lua"

// Items returns the values that a table keeps in its array, which are those of the keys from 1 up to some key. They may
// include nils. The slice must not be changed, and is valid until the table changes.
func Items(table *lua.LTable) []lua.LValue { return contents(table).array }

// NextPlace supports a loop over a table that does not change meanwhile, in the order of [Pairs]. It returns the place
// of the key after the one at a place, and how many places it has examined. The place 0 stands for the start and the end.
func NextPlace(table *lua.LTable, place int) (next, examined int) {
	c := contents(table)
	for next = place + 1; next <= len(c.array); next++ {
		if examined++; c.array[next-1] != lua.LNil {
			return next, examined
		}
	}
	for next = max(next, lua.MaxArrayIndex); next-lua.MaxArrayIndex < len(c.keys); next++ {
		key := KeyAt(table, next)
		if examined += deadKeyCost + textLength(key)/hashedPerOne; table.RawGetH(key) != lua.LNil {
			return next, examined
		}
	}
	return 0, examined
}

// KeyAt returns the key at a place that [NextPlace] has returned.
func KeyAt(table *lua.LTable, place int) lua.LValue {
	if place < lua.MaxArrayIndex {
		return lua.LNumber(place)
	}
	return contents(table).keys[place-lua.MaxArrayIndex]
}
