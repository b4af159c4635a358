package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/systems"
)

// BindRoom is for package luatest. It gives a Lua state the API of a running room, and returns the values of
// RoomGlobals without setting those globals. So one state can be bound to many rooms.
func BindRoom(state *vm.State, room *systems.Room) (*ecsbind.World, map[string]lua.LValue) {
	i := &Instance{program: new(Program), sim: &room.Simulation, state: state, inTest: true}
	i.room = newRoomAPI(i, room)
	L, globals := state.L, map[string]lua.LValue{}
	for _, name := range RoomGlobals() {
		globals[name] = L.G.Global.RawGetString(name)
	}
	i.bind(i.sim)
	for name, before := range globals {
		globals[name] = L.G.Global.RawGetString(name)
		L.G.Global.RawSetString(name, before)
	}
	return i.world, globals
}

// RoomGlobals is for package luatest. It names the globals through which scripts reach their room.
func RoomGlobals() (names []string) {
	for _, class := range (&Instance{room: new(roomAPI)}).classes() {
		if class.Global {
			names = append(names, class.Name)
		}
	}
	return names
}
