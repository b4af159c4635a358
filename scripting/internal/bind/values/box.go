package values

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
)

type kind uint8

const (
	vector2 kind = iota
	vector3
	color
	rect
	quaternion
)

func (k kind) String() string {
	return [...]string{"Vector2", "Vector3", "Color", "Rect", "Quaternion"}[k]
}

// A box is the Lua object of a value. It contains its own userdata, so that it takes one
// allocation.
type box struct {
	userdata lua.LUserData
	kind     kind
	tuple    tuple
}

func unwrap(lv lua.LValue) *box { return api.Held[box](lv) }

func (k kind) wrap(L *lua.LState, t tuple) lua.LValue {
	b := &box{kind: k, tuple: t}
	b.userdata = lua.LUserData{Value: b, Metatable: L.G.Registry.RawGetString(k.String())}
	return &b.userdata
}

func (k kind) push(L *lua.LState, t tuple) int { return api.Result(L, k.wrap(L, t)) }

func (k kind) is(lv lua.LValue) bool {
	b := unwrap(lv)
	return b != nil && b.kind == k
}

// check returns the fields of argument n, which must be of this kind.
func (k kind) check(L *lua.LState, n int) *tuple {
	if !k.is(L.Get(n)) {
		refuse(L, n, k.String())
	}
	return &unwrap(L.Get(n)).tuple
}

func checkNumber(L *lua.LState, n int) float64 {
	number, ok := L.Get(n).(lua.LNumber)
	if !ok {
		refuse(L, n, "number")
	}
	return float64(number)
}

// refuseSurplus raises an error for extra arguments. Call it after checking the expected arguments, because the
// errors from those checks are more helpful.
func refuseSurplus(L *lua.LState, taken int) {
	if n := api.Surplus(L, taken); n > 0 {
		L.ArgError(n, "one argument too many")
	}
}
