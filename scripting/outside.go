package scripting

// This file is the part of the Lua API that reaches past the room: other rooms, accounts, leaderboards and services.

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

// These are the costs, in instructions, of what leaves a room.
const (
	outboxCost          = 200 // for each entry
	bytesPerInstruction = 4   // of its data, which is encoded
)

func (r *roomAPI) kind(L *lua.LState) int {
	return api.Result(L, lua.LString(r.scripts.sim.Config().Kind))
}

func (r *roomAPI) options(L *lua.LState) int {
	return api.Result(L, r.scripts.world.ToLua(L, r.scripts.sim.Config().Options))
}

func (r *roomAPI) account(L *lua.LState) int {
	return api.Result(L, lua.LString(r.room.Account(r.player(L, 2))))
}

// serverOnly wraps a member whose value no client knows. Using it in a predicted rule is a mistake.
func (r *roomAPI) serverOnly(name string, run lua.LGFunction) lua.LGFunction {
	return func(L *lua.LState) int {
		if r.scripts.client != nil {
			return api.Raisef(L, "clients do not know %s; put what they need of it in a component", name)
		}
		if mistakes := r.scripts.mistakes; mistakes != nil {
			mistakes.usesServerOnly(L, name)
		}
		return run(L)
	}
}

// moved returns the third argument of OnJoin.
func (r *roomAPI) moved(L *lua.LState, player ecs.Entity) lua.LValue {
	moved := r.room.Moved(player)
	if moved == nil {
		return lua.LNil
	}
	return r.scripts.world.ToLua(L, ecs.Fields{"from": moved.From, "data": moved.Data})
}

func (r *roomAPI) createRoom(L *lua.LState) int {
	o := createOptions.Options(L, "Rooms:Create", L.Get(3))
	players := r.readPlayers(L, o)
	options, err := r.scripts.world.Fields(L, o.Get("options"))
	if err != nil {
		o.Failf("options: %w", err)
	}
	chargeEntry(L, options)
	vm.Charge(L, outboxCost*len(players))
	name, err := r.room.CreateRoom(L.ToString(2), options, players...)
	api.Check(L, err)
	return api.Result(L, lua.LString(name))
}

// readPlayers reads the option players. It skips those of a list field that are gone.
func (r *roomAPI) readPlayers(L *lua.LState, o api.Options) (players []ecs.Entity) {
	data, err := r.scripts.world.ToGo(L, o.Get("players"))
	items, isList := data.([]any)
	if fields, hasKeys := data.(ecs.Fields); err != nil || data != nil && !isList && (!hasKeys || len(fields) > 0) {
		o.Failf("players must be a list of players, such as { ann, bob }")
	}
	for n, item := range items {
		if player, _ := item.(ecs.Entity); r.isPlayer(player) {
			players = append(players, player)
		} else if item != nil {
			o.Failf("item %d of players is not a player in this room", n+1)
		}
	}
	return players
}

func (r *roomAPI) move(L *lua.LState) int {
	player, data := r.player(L, 2), r.readData(L, "Players:Move", 4)
	return api.Check(L, r.room.Move(player, L.ToString(3), data))
}

func (r *roomAPI) ban(L *lua.LState) int {
	player, reason := r.player(L, 2), L.OptString(3, "")
	chargeEntry(L, reason)
	return api.Check(L, r.room.Ban(player, reason, float64(L.OptNumber(4, lua.LNumber(systems.Forever)))))
}

func (r *roomAPI) submitScore(L *lua.LState) int {
	vm.Charge(L, outboxCost)
	name := L.OptString(5, outbox.Best.String())
	mode := slices.Index(outbox.Modes, name)
	if mode < 0 {
		api.ChargeHint(L, name, len(outbox.Modes))
		api.Raisef(L, "Boards:Submit: the mode cannot be %.64q%s; use one of %s", name, suggest.Hint(name, outbox.Modes), strings.Join(outbox.Modes, ", "))
	}
	return api.Check(L, r.room.SubmitScore(L.ToString(2), r.player(L, 3), float64(L.ToNumber(4)), outbox.Mode(mode)))
}

func (r *roomAPI) post(L *lua.LState) int {
	o := postOptions.Options(L, "Services:Post", L.Get(5))
	with, err := r.scripts.world.Fields(L, o.Get("with"))
	if err != nil {
		o.Failf("with: %w", err)
	}
	service, path, data := L.ToString(2), L.ToString(3), r.readData(L, "Services:Post", 4)
	vm.Charge(L, len(path)/bytesPerInstruction)
	return api.Check(L, r.room.Post(service, path, data, outbox.Reply{Command: o.String("reply"), With: with}))
}

// readData copies the data at index n of the stack, and charges for the entry that will carry it.
func (r *roomAPI) readData(L *lua.LState, method string, n int) any {
	data, err := r.scripts.world.ToGo(L, L.Get(n))
	if err != nil {
		vm.Raise(L, fmt.Errorf("%s: %w", method, err))
	}
	chargeEntry(L, data)
	return data
}

func chargeEntry(L *lua.LState, data any) {
	vm.Charge(L, outboxCost+int(min(payload.Size(data)/bytesPerInstruction, startBudget)))
}
