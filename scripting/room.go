package scripting

import (
	"cmp"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/systems"
)

// roomAPI is the part of the Lua API that needs a room: globals such as Players and Room, and the
// methods that notify players or hide stores from them. Scripts in a bare simulation lack it.
type roomAPI struct {
	scripts      *Instance
	room         *systems.Room // nil on a client; see withoutRoom
	isPlayer     func(ecs.Entity) bool
	joinHandlers []joinHandler
	yielding     map[string]lua.LValue // the globals of outsideClasses, as they were bound
}

func newRoomAPI(scripts *Instance, room *systems.Room) *roomAPI {
	return &roomAPI{scripts: scripts, room: room, isPlayer: func(e ecs.Entity) bool { return room.Views().Of(e) != nil }}
}

type joinHandler struct {
	site site
	fn   *lua.LFunction
}

// offerGlobals notes the globals that a game may replace with its own, once they are bound, and yields them to the
// entry points.
func (r *roomAPI) offerGlobals(L *lua.LState) {
	r.yielding = map[string]lua.LValue{}
	for _, class := range r.outsideClasses() {
		r.yielding[class.Name] = L.GetGlobal(class.Name)
	}
	for _, entry := range r.scripts.program.entries {
		r.yieldGlobals(L, entry.chunk)
	}
}

// yieldGlobals removes the built-in Rooms, Boards or Services if a script that is about to run assigns to a global of
// that name. The script then finds the name free, as "Rooms = Rooms or {}" expects.
func (r *roomAPI) yieldGlobals(L *lua.LState, script *vm.Chunk) {
	for name, builtin := range r.yielding {
		if L.G.Global.RawGetString(name) == builtin && script.SetsGlobal(name) {
			L.G.Global.RawSetString(name, lua.LNil)
		}
	}
}

func (r *roomAPI) name(L *lua.LState) int {
	return api.Result(L, lua.LString(r.scripts.sim.Config().Name))
}

func (r *roomAPI) setOpen(L *lua.LState) int {
	r.room.SetOpen(L.ToBool(2))
	return 0
}

func (r *roomAPI) setListed(L *lua.LState) int {
	r.room.SetListed(L.ToBool(2))
	return 0
}

func (r *roomAPI) close(L *lua.LState) int {
	r.room.Close(L.OptString(2, "the game closed the room"))
	return 0
}

// onJoin makes a single rule of all the scripts' OnJoin handlers, so that when a handler
// fails, the handlers before it are undone too.
func (r *roomAPI) onJoin(L *lua.LState) int {
	r.joinHandlers = append(r.joinHandlers, joinHandler{here(L), L.ToFunction(2)})
	isFirst := len(r.joinHandlers) == 1
	return r.scripts.declareHandler(L, func(rules *systems.Rules) {
		if isFirst {
			rules.OnJoin(r.runJoinHandlers)
		}
	})
}

func (r *roomAPI) runJoinHandlers(player ecs.Entity, options any) (err error) {
	i := r.scripts
	arguments := func(L *lua.LState) {
		table := i.world.ToLua(L, options)
		if table.Type() != lua.LTTable {
			table = L.CreateTable(0, 0)
		}
		L.Push(i.world.Entity(player))
		L.Push(table)
		L.Push(r.moved(L, player))
	}
	i.world.Attempt(func() (keep bool) {
		for _, h := range r.joinHandlers {
			if err = i.ask(h.site, h.fn, arguments); err != nil {
				break
			}
		}
		isStandIn, refusal := r.room.StandInVerdict(player)
		err = cmp.Or(err, refusal)
		return !isStandIn && (err == nil || !isFailure(err))
	})
	return err
}

func (r *roomAPI) onReconnect(L *lua.LState) int {
	i, at, fn := r.scripts, here(L), L.ToFunction(2)
	return i.declareHandler(L, func(rules *systems.Rules) {
		rules.OnReconnect(func(player ecs.Entity) error {
			return i.ask(at, fn, func(L *lua.LState) { L.Push(i.world.Entity(player)) })
		})
	})
}

// onRename declares the command that renames a player. As with any command, a kind of room or a mod may replace it.
func (r *roomAPI) onRename(L *lua.LState) int {
	i, at, fn := r.scripts, here(L), L.ToFunction(2)
	run := func(player ecs.Entity, oldName string) (err error) {
		i.world.Attempt(func() (keep bool) {
			err = i.ask(at, fn, func(L *lua.LState) {
				L.Push(i.world.Entity(player))
				L.Push(lua.LString(oldName))
			})
			return !isFailure(err)
		})
		return err
	}
	return i.declare(L, "OnRename", func(rules *systems.Rules) error {
		command, err := r.room.NewRenameCommand(run)
		if err != nil {
			return err
		}
		command.Source = at.String()
		return rules.AddCommand(command)
	})
}

// onPlayer returns the method that declares a handler whose only argument is the player.
func (r *roomAPI) onPlayer(add func(*systems.Rules, func(ecs.Entity) error)) lua.LGFunction {
	return func(L *lua.LState) int {
		i, at, fn := r.scripts, here(L), L.ToFunction(2)
		return i.declareHandler(L, func(rules *systems.Rules) {
			add(rules, func(player ecs.Entity) error {
				return i.run(at, i.budget, func(L *lua.LState) { call(L, fn, 0, i.world.Entity(player)) })
			})
		})
	}
}

// player returns the entity at index n of the stack, which must be a player.
func (r *roomAPI) player(L *lua.LState, n int) ecs.Entity {
	e := ecsbind.EntityOf(L.Get(n))
	if !r.isPlayer(e) {
		api.Raisef(L, "entity %d is not a player in this room", e)
	}
	return e
}

func (r *roomAPI) allPlayers(L *lua.LState) int {
	return api.Result(L, r.scripts.world.Sequence(L, r.room.Players()))
}

func (r *roomAPI) ping(L *lua.LState) int {
	return api.Result(L, lua.LNumber(r.room.Ping(r.player(L, 2)).Milliseconds()))
}

func (r *roomAPI) kick(L *lua.LState) int {
	return api.Check(L, r.room.Kick(r.player(L, 2), L.OptString(3, "you were kicked")))
}

func (r *roomAPI) owned(L *lua.LState) int {
	owners, err := r.scripts.sim.World().Index(r.scripts.sim.Builtins().Owner.Component(), "player")
	api.Check(L, err)
	return r.scripts.world.QuerySources(L, owners, r.player(L, 1))
}

// setHidden returns the method Hide or Show of a store.
func (r *roomAPI) setHidden(set func(*systems.Room, *ecs.Store, ecs.Entity) error) lua.LGFunction {
	return func(L *lua.LState) int {
		player := r.player(L, 2)
		return api.Check(L, set(r.room, r.scripts.world.StoreOf(L.Get(1)), player))
	}
}

func (r *roomAPI) notifyAll(L *lua.LState) int {
	return api.Check(L, r.scripts.sim.NotifyAll(r.scripts.readEvent(L, 2)))
}

func (r *roomAPI) notifyOne(L *lua.LState) int {
	name, data := r.scripts.readEvent(L, 3)
	return api.Check(L, r.scripts.sim.NotifyOne(r.player(L, 2), name, data))
}

func (r *roomAPI) notifyAbout(L *lua.LState) int {
	name, data := r.scripts.readEvent(L, 2)
	return api.Check(L, r.scripts.sim.NotifyAbout(ecsbind.EntityOf(L.Get(1)), name, data))
}
