package api

import lua "github.com/yuin/gopher-lua"

// Methods has the function of each method of a bound class, and nil for each property. With it, a vm.Object finds
// a method without the call of a metamethod.
type Methods map[string]*lua.LFunction

const methodsKey = "methods"

// MethodsOf returns the methods of the class whose metatable Class.Bind has returned.
func MethodsOf(meta *lua.LTable) Methods {
	return meta.RawGetString(methodsKey).(*lua.LUserData).Value.(Methods)
}

// A global is the single object of a class, such as World. It is a vm.Object.
type global struct {
	userdata lua.LUserData
	methods  Methods
}

func (g *global) Get(L *lua.LState, name string) lua.LValue {
	if method := g.methods[name]; method != nil {
		return method
	}
	return L.GetField(&g.userdata, name)
}

func (g *global) Set(L *lua.LState, name string, value lua.LValue) {
	L.SetField(&g.userdata, name, value)
}
