package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/systems"
)

func (i *Instance) roomName(L *lua.LState) int {
	return api.Result(L, lua.LString(i.room.Config().Name))
}

func (i *Instance) setOpen(L *lua.LState) int {
	i.room.SetOpen(L.ToBool(2))
	return 0
}

func (i *Instance) setListed(L *lua.LState) int {
	i.room.SetListed(L.ToBool(2))
	return 0
}

func (i *Instance) closeRoom(L *lua.LState) int {
	i.room.Close(L.OptString(2, "the game closed the room"))
	return 0
}

// clock returns a property of Time.
func (i *Instance) clock(read func(systems.Tick) float64) lua.LGFunction {
	return func(L *lua.LState) int { return api.Result(L, lua.LNumber(read(i.room.Now()))) }
}

func (i *Instance) onReconnect(L *lua.LState) int {
	at, fn := here(L), L.ToFunction(2)
	return i.declareHandler(L, func(rules *systems.Rules) {
		rules.OnReconnect(func(player ecs.Entity) error {
			return i.ask(at, fn, func(*lua.LState) (lua.LValue, lua.LValue) { return i.face.Entity(player), lua.LNil })
		})
	})
}
