package luatest

import (
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/systems/roomtest"
)

// defaultWait is how many of a room's seconds WaitUntil waits, unless it is told otherwise.
const defaultWait = 60

// A room is a room of the test's server, bound to the test's Lua state.
type room struct {
	*roomtest.Room
	test    *test
	object  lua.LValue
	world   *ecsbind.World
	globals map[string]lua.LValue // World, Players and the others, as the room's scripts have them
}

// bound returns the binding of a room. A room has only one, so that its entities compare equal.
func (t *test) bound(L *lua.LState, of *roomtest.Room) *room {
	if t.rooms[of] == nil {
		r := &room{Room: of, test: t}
		r.world, r.globals = scripting.BindRoom(t.state, of.Room)
		r.object = api.NewObject(r.class().Bind(L, nil), r)
		vm.Keep(L, r.object)
		t.rooms[of] = r
	}
	return t.rooms[of]
}

func (r *room) name(L *lua.LState) int { return api.Result(L, lua.LString(r.Config().Name)) }
func (r *room) kind(L *lua.LState) int { return api.Result(L, lua.LString(r.Config().Kind)) }

func (r *room) closed(L *lua.LState) int {
	if reason, closed := r.Closed(); closed {
		return api.Result(L, lua.LString(reason))
	}
	return api.Result(L, lua.LNil)
}

func (r *room) tick(L *lua.LState) int { return r.run(L, float64(L.OptNumber(2, 1))) }

func (r *room) wait(L *lua.LState) int { return r.run(L, r.ticksIn(L, L.ToNumber(2))) }

// run ticks the room, and stops early if the room closes.
func (r *room) run(L *lua.LState, ticks float64) int {
	for range whole(L, "ticks", ticks, math.MaxInt32) {
		r.test.step(L, r.Tick)
		if _, closed := r.Closed(); closed {
			break
		}
	}
	return 0
}

func (r *room) ticksIn(L *lua.LState, seconds lua.LNumber) float64 {
	const slack = 1e-6 // 0.1 seconds are 3 ticks of 30 a second, although the product is a little more than 3.
	if !(seconds >= 0) || math.IsInf(float64(seconds), 1) {
		api.Raisef(L, "cannot wait for %s seconds", vm.FormatNumber(float64(seconds)))
	}
	return math.Ceil(float64(float64(seconds)*float64(r.Config().TickRate)) - slack)
}

func (r *room) waitUntil(L *lua.LState) int {
	condition, seconds := L.Get(2), L.OptNumber(3, defaultWait)
	for left := r.ticksIn(L, seconds); ; left-- {
		L.Push(condition)
		if L.Call(0, 1); lua.LVAsBool(L.Get(-1)) {
			return 1
		}
		L.Pop(1)
		if left <= 0 {
			api.Raisef(L, "the condition does not hold after %s seconds", vm.FormatNumber(float64(seconds)))
		}
		r.test.step(L, r.Tick)
	}
}

// logf adds a line about this room to the test's log.
func (r *room) logf(format string, args ...any) {
	r.test.log.add(fmt.Sprintf("room %s, tick %d: %s", r.Config().Name, r.Now().Number, fmt.Sprintf(format, args...)))
}
