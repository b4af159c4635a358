package luatest

// This file has the methods by which a test acts as a room's players, and asks what they see and hear.

import (
	"errors"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/roomtest"
)

// entity returns the argument at index n, which must be of this room. The same id means something else in another room.
func (r *room) entity(L *lua.LState, n int) ecs.Entity {
	if !r.world.Owns(L.Get(n)) {
		api.Raisef(L, "argument %d is an entity of another room; after a move, Follow returns the player as the new room knows it", n-1)
	}
	return ecsbind.EntityOf(L.Get(n))
}

// player returns a method's first argument, which must be a player in the room.
func (r *room) player(L *lua.LState) ecs.Entity {
	e := r.entity(L, 2)
	if r.Views().Of(e) == nil {
		api.Raisef(L, "entity %d is not a player in this room", e)
	}
	return e
}

func (r *room) join(L *lua.LState) int {
	if r.tryJoin(L) > 1 {
		api.Raisef(L, "%.64s was turned away: %s", L.Get(2), L.Get(-1))
	}
	return 1
}

func (r *room) tryJoin(L *lua.LState) int {
	options, err := r.test.data.Fields(L, L.Get(3))
	api.Check(L, err)
	player, err := r.Join(roomtest.User{Name: L.ToString(2), Options: options, Identity: L.OptString(4, "")})
	if refusal, isRefused := errors.AsType[systems.Refusal](err); isRefused {
		return pushRefusal(L, lua.LNil, refusal)
	}
	api.Check(L, err)
	return api.Result(L, r.world.Entity(player))
}

func pushRefusal(L *lua.LState, first lua.LValue, refusal systems.Refusal) int {
	L.Push(first)
	L.Push(lua.LString(refusal))
	return 2
}

func (r *room) leave(L *lua.LState) int      { return api.Check(L, r.Leave(r.player(L))) }
func (r *room) disconnect(L *lua.LState) int { return api.Check(L, r.Disconnect(r.player(L))) }

func (r *room) reconnect(L *lua.LState) int {
	err := r.Reconnect(r.player(L))
	if refusal, isRefused := errors.AsType[systems.Refusal](err); isRefused {
		return pushRefusal(L, lua.LFalse, refusal)
	}
	api.Check(L, err)
	return api.Result(L, lua.LTrue)
}

func (r *room) send(L *lua.LState) int {
	player, name := r.player(L), L.ToString(3)
	var known []string
	for _, command := range r.Commands() {
		known = append(known, command.Name)
	}
	if !slices.Contains(known, name) {
		api.Raisef(L, "a room of the kind %q has no command %.64q%s", r.Config().Kind, name, suggest.Hint(name, known))
	}
	params, err := r.world.Fields(L, L.Get(4))
	api.Check(L, err)
	result := L.CreateTable(0, 2)
	file, line := vm.Where(L)
	r.Request(player, name, params, func(refusal error) {
		if result.RawSetString("ok", lua.LBool(refusal == nil)); refusal != nil {
			result.RawSetString("reason", lua.LString(refusal.Error()))
			r.logf("%q from %s:%d was refused: %v", name, file, line, refusal)
		}
	})
	return api.Result(L, result)
}

func (r *room) input(L *lua.LState) int {
	o := inputOptions.Options(L, "room:Input", L.Get(3))
	number := func(key string) float32 { return float32(o.Number(key)) }
	bits := func(key string) int32 { return int32(whole(L, key, o.Number(key), math.MaxUint32)) }
	return api.Check(L, r.SetInput(r.player(L), components.AgentInput{
		MoveX: number("moveX"), MoveY: number("moveY"), Pitch: number("pitch"), Yaw: number("yaw"),
		Buttons: bits("buttons"), Pressed: bits("pressed"),
	}))
}

func (r *room) sees(L *lua.LState) int {
	player, object := r.player(L), r.entity(L, 3)
	if L.Get(4) == lua.LNil {
		return api.Result(L, lua.LBool(r.Sees(player, object)))
	}
	component, name, _ := strings.Cut(L.ToString(4), ".")
	c := r.world.Component(L, component)
	n := slices.IndexFunc(c.Schema().Fields(), func(f *ecs.Field) bool { return f.Name == name })
	if n < 0 {
		api.Raisef(L, `%s has no field %.64q; name a component and a field, as in "Position.x"`, c.Name(), name)
	}
	reads := r.Views().Of(player).Access(object).Reads(c.Schema().Fields()[n].Send)
	return api.Result(L, lua.LBool(reads && r.World().Has(object, c)))
}

func (r *room) heard(L *lua.LState) int {
	list := []any{}
	for _, n := range r.Heard(r.entity(L, 2)) {
		if L.Get(3) == lua.LNil || n.Name == L.ToString(3) {
			list = append(list, map[string]any{"name": n.Name, "entity": n.Entity, "data": n.Data})
		}
	}
	return api.Result(L, r.world.ToLua(L, list))
}

func (r *room) follow(L *lua.LState) int {
	arrival, err := r.Follow(r.entity(L, 2))
	api.Check(L, err)
	there := r.test.bound(L, arrival.Room)
	L.Push(there.object)
	if arrival.Refusal != "" {
		return 1 + pushRefusal(L, there.world.Entity(arrival.Player), arrival.Refusal)
	}
	return 1 + api.Result(L, there.world.Entity(arrival.Player))
}
