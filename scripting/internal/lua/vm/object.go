package vm

import lua "github.com/yuin/gopher-lua"

// Object is implemented by the Value of a userdata whose __index and __newindex the interpreter may bypass for a
// string key, since the call of a metamethod costs ten times the access itself. Get and Set must do exactly what
// those metamethods do, and must leave the Lua stack unchanged.
type Object interface {
	Get(L *lua.LState, name string) lua.LValue
	Set(L *lua.LState, name string, value lua.LValue)
}

// Peeker is implemented by the Value of a userdata whose members can be read without calling a function, and
// are changed only by Go code or by a script's assignment.
type Peeker interface {
	// Peek returns what indexing the userdata would return, or Go's nil if getting the member takes more than a
	// plain read.
	Peek(name string) lua.LValue
}

// objectOf returns the Object in a value, or nil.
func objectOf(value lua.LValue) (object Object) {
	if userdata, ok := value.(*lua.LUserData); ok {
		object, _ = userdata.Value.(Object)
	}
	return object
}
