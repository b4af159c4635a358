package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/systems"
)

type joinHandler struct {
	site site
	fn   *lua.LFunction
}

// onJoin makes one rule of all the scripts' handlers, so that when one fails, those before
// it are undone too.
func (i *Instance) onJoin(L *lua.LState) int {
	i.joinHandlers = append(i.joinHandlers, joinHandler{here(L), L.ToFunction(2)})
	if len(i.joinHandlers) > 1 {
		return i.declareHandler(L, func(*systems.Rules) {})
	}
	return i.declareHandler(L, func(rules *systems.Rules) {
		rules.OnJoin(func(player ecs.Entity, options any) error {
			var err error
			i.face.Attempt(func() bool {
				if err = i.askJoinHandlers(player, options); err == nil {
					return !i.room.NeedsOnlyConsent(player)
				}
				return !isFailure(err)
			})
			return err
		})
	})
}

func (i *Instance) askJoinHandlers(player ecs.Entity, options any) error {
	for _, h := range i.joinHandlers {
		err := i.ask(h.site, h.fn, func(L *lua.LState) (lua.LValue, lua.LValue) {
			table := i.face.Lua(L, options)
			if table.Type() != lua.LTTable {
				table = L.CreateTable(0, 0)
			}
			return i.face.Entity(player), table
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// onPlayer returns the method that declares a handler which gets only the player.
func (i *Instance) onPlayer(add func(*systems.Rules, func(ecs.Entity) error)) lua.LGFunction {
	return func(L *lua.LState) int {
		at, fn := here(L), L.ToFunction(2)
		return i.declareHandler(L, func(rules *systems.Rules) {
			add(rules, func(player ecs.Entity) error {
				return i.run(at, i.budget, func(L *lua.LState) { call(L, fn, 0, i.face.Entity(player)) })
			})
		})
	}
}

// player returns the entity at index n of the stack, which must be a player.
func (i *Instance) player(L *lua.LState, n int) ecs.Entity {
	e := ecsbind.EntityOf(L.Get(n))
	if i.room.Views().Of(e) == nil {
		api.Raisef(L, "entity %d is not a player in this room", e)
	}
	return e
}

func (i *Instance) allPlayers(L *lua.LState) int {
	return api.Result(L, i.face.Sequence(L, i.room.Players()))
}

func (i *Instance) kick(L *lua.LState) int {
	return api.Check(L, i.room.Kick(i.player(L, 2), L.OptString(3, "you were kicked")))
}

func (i *Instance) owned(L *lua.LState) int {
	owners, err := i.room.World().Index(i.room.Builtins().Owner.Component(), "player")
	api.Check(L, err)
	return i.face.QuerySources(L, owners, i.player(L, 1))
}

// hiding returns the method Hide or Show of a store.
func (i *Instance) hiding(set func(*systems.Room, *ecs.Store, ecs.Entity) error) lua.LGFunction {
	return func(L *lua.LState) int {
		player := i.player(L, 2)
		return api.Check(L, set(i.room, i.face.StoreOf(L.Get(1)), player))
	}
}
