package vm

import lua "github.com/yuin/gopher-lua"

// Items returns the values that a table keeps in its array, which are those of the keys from 1 up to some key. They may
// include nils. The slice must not be changed, and is valid until the table changes.
func Items(table *lua.LTable) []lua.LValue { return contents(table).array }
