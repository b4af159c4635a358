package api

import lua "github.com/yuin/gopher-lua"

// A snapshot caches the values of the properties of a Lua global, such as Time. It is a vm.Object and a vm.Peeker.
type snapshot struct {
	class  Class
	values []lua.LValue // by member
}

// Snapshot speeds up reading a bound global that has only properties. Scripts then see the values
// from the last call of refresh.
func (c Class) Snapshot(L *lua.LState) (refresh func(*lua.LState)) {
	s := &snapshot{c, make([]lua.LValue, len(c.Members))}
	table := L.CreateTable(0, len(c.Members))
	table.Metatable = L.SetFuncs(L.CreateTable(0, 1), map[string]lua.LGFunction{"__index": c.refuseIndex})
	global := L.GetGlobal(c.Name).(*lua.LUserData)
	global.Value = s
	global.Metatable.(*lua.LTable).RawSetString("__index", table)
	return func(L *lua.LState) {
		for i, m := range c.Members {
			m.Run(L)
			s.values[i] = L.Get(-1)
			table.RawSetString(m.Name, s.values[i])
			L.Pop(1)
		}
	}
}

func (s *snapshot) Peek(name string) lua.LValue {
	for i := range s.values {
		if s.class.Members[i].Name == name {
			return s.values[i]
		}
	}
	return nil
}

func (s *snapshot) Get(L *lua.LState, name string) lua.LValue {
	value := s.Peek(name)
	if value == nil {
		s.class.refuseRead(L, name)
	}
	return value
}

func (s *snapshot) Set(L *lua.LState, name string, _ lua.LValue) { s.class.refuseWrite(L, name) }
