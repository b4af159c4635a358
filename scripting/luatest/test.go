package luatest

import (
	"context"
	"encoding/json"
	"math"
	"net/http"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/systems/outbox"
	"github.com/tickwire/tickwire/systems/roomtest"
)

// These are the charges for starting a room and for ticking one, so that an endless loop of either ends.
const roomCost, tickCost = budget / 1000, budget / 1_000_000

// A test is one run of a file, and the argument t of the test that runs.
type test struct {
	ctx    context.Context
	state  *vm.State
	server *roomtest.Server
	rooms  map[*roomtest.Room]*room
	data   *ecsbind.World // the binding of an empty world, which converts data that belongs to no room
	log    log

	names      []string // the file's tests, in order
	bodies     []*lua.LFunction
	isDeclared bool // the file's top level has ended
}

func (t *test) newRoom(L *lua.LState) int {
	vm.Charge(L, roomCost)
	o := roomOptions.Options(L, "t:Room", L.Get(2))
	options, err := t.data.Fields(L, o.Get("options"))
	o.Check(err)
	spec := roomtest.Spec{Name: o.String("name"), Kind: o.String("kind"), Options: options}
	if o.Has("seed") {
		spec.Seed = uint64(whole(L, "seed", o.Number("seed"), 1<<53))
	}
	started, err := t.server.Start(spec)
	api.Check(L, err)
	return api.Result(L, t.bound(L, started).object)
}

func (t *test) findRoom(L *lua.LState) int {
	if found := t.server.Find(L.ToString(2)); found != nil {
		return api.Result(L, t.bound(L, found).object)
	}
	return api.Result(L, lua.LNil)
}

func (t *test) tickAll(L *lua.LState) int {
	for range whole(L, "ticks", float64(L.OptNumber(2, 1)), math.MaxInt32) {
		t.step(L, t.server.Tick)
	}
	return 0
}

// step runs one tick, and raises the fault of any rule.
func (t *test) step(L *lua.LState, tick func() error) {
	vm.Charge(L, tickCost)
	api.Check(L, t.ctx.Err())
	api.Check(L, tick())
}

// whole returns an argument that must be a whole number from 0 to most.
func whole(L *lua.LState, name string, n, most float64) int64 {
	if !(n >= 0 && n <= most && n == math.Floor(n)) {
		api.Raisef(L, "%s must be a whole number from 0 to %.0f, not %s", name, most, vm.FormatNumber(n))
	}
	return int64(n)
}

func (t *test) board(L *lua.LState) int {
	rows := []any{}
	for _, row := range t.server.Board(L.ToString(2)) {
		rows = append(rows, map[string]any{"name": row.Name, "score": row.Score})
	}
	return api.Result(L, t.data.ToLua(L, rows))
}

func (t *test) service(L *lua.LState) int {
	handler := L.ToFunction(3)
	vm.Keep(L, handler)
	t.server.Service(L.ToString(2), func(call outbox.Call) (status int, body []byte, err error) {
		err = t.state.Run(t.state.Left(), func(L *lua.LState) { status, body = t.answer(L, handler, call) })
		return status, body, err
	})
	return 0
}

// answer passes a call to a test's stand-in for a service. The data goes both ways as JSON, as it does on a server.
func (t *test) answer(L *lua.LState, handler *lua.LFunction, call outbox.Call) (status int, body []byte) {
	var data any
	api.Check(L, json.Unmarshal(call.Body, &data))
	L.Push(handler)
	L.Push(lua.LString(call.Path))
	L.Push(t.data.ToLua(L, data))
	L.Call(2, 2)
	answer, err := t.data.ToGo(L, L.Get(-2))
	if err == nil && answer != nil {
		body, err = json.Marshal(answer)
	}
	if err != nil {
		api.Raisef(L, "the answer of the service %q: %w", call.Service, err)
	}
	if L.Get(-1) == lua.LNil {
		return http.StatusOK, body
	}
	given, isNumber := L.Get(-1).(lua.LNumber)
	if !isNumber {
		api.Raisef(L, "a service's second result is its status, such as 200, not a %s", api.TypeName(L.Get(-1)))
	}
	return int(whole(L, "a service's status", float64(given), 599)), body
}
