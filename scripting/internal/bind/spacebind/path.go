package spacebind

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// cornerBytes is the memory of each vector that Path returns.
const cornerBytes = 96

// PathOptions describes the options of World:Path.
var PathOptions = api.Class{Name: "PathOptions", Doc: "Adjusts the way that Path finds.", Members: []api.Member{
	{Name: "radius", Signature: "number", Doc: "How far the way keeps from walls. Default 0."},
}}

func (q *Questions) path(L *lua.LState) int {
	const method = "World:Path"
	from, to := q.ReadPoint(L, method, L.Get(2)), q.ReadPoint(L, method, L.Get(3))
	options := PathOptions.Options(L, method, L.Get(4))
	finder, cost := q.Source.Paths()
	corners, err := finder.Path(q.ToPlane(from), q.ToPlane(to), options.Number("radius"))
	vm.Charge(L, questionCost+cost+finder.Work())
	options.Check(err)
	if corners == nil {
		return api.Result(L, lua.LNil)
	}
	vm.Allocate(L, len(corners)*cornerBytes)
	list := L.CreateTable(len(corners), 0)
	list.Metatable = api.ListMetatable(L)
	L.Push(list)
	for i, corner := range corners[:len(corners)-1] {
		list.RawSetInt(i+1, values.New(L, q.FromPlane(corner, from)))
	}
	list.RawSetInt(len(corners), values.New(L, to))
	return 1
}
