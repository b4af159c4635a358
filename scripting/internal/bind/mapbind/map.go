// Package mapbind gives Lua the tile map. A module gets the members that read, and a game's scripts also those
// that make and change a map.
package mapbind

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/space"
)

// readCost is what a script is charged for reading a tile, in Lua instructions. It pays one more for each layer.
const readCost = 4

// Reader binds the reading of one world's map to one Lua state.
type Reader struct {
	// Current returns the map as the script may see it, or nil.
	Current func(L *lua.LState) *space.Map
	object  *lua.LUserData
}

// Open takes the metatable of the class.
func (r *Reader) Open(meta *lua.LTable) { r.object = api.NewObject(meta, nil) }

// WorldMember returns World:Map.
func (r *Reader) WorldMember() api.Member {
	return api.Member{Name: "Map", Signature: "(): Map?", Run: r.pushMap, Doc: "The room's tile map, or nil."}
}

// Class returns the class of the map.
func (r *Reader) Class() api.Class {
	return api.Class{Name: "Map", Doc: "The room's tile map. Any place in a tile stands for that tile.", Members: []api.Member{
		{Name: "width", Signature: "integer", Run: r.width, Doc: "The width in tiles."},
		{Name: "height", Signature: "integer", Run: r.height, Doc: "The height in tiles."},
		{Name: "IsSolid", Signature: "(x: number, y: number): boolean", Run: r.isSolid,
			Doc: "Whether a tile is solid. Outside the map nothing is."},
		{Name: "GetTile", Signature: "(x: number, y: number, layer?: string|integer): integer", Run: r.getTile,
			Doc: "The number of the tile on a layer, or else of the highest that is drawn; 0 for none."},
	}}
}

func (r *Reader) pushMap(L *lua.LState) int {
	if r.Current(L) == nil {
		return api.Result(L, lua.LNil)
	}
	return api.Result(L, r.object)
}

// self returns the map. Charging may suspend a module, so call it after vm.Charge.
func (r *Reader) self(L *lua.LState) *space.Map {
	m := r.Current(L)
	if m == nil {
		api.Raisef(L, "there is no map any more")
	}
	return m
}

func (r *Reader) width(L *lua.LState) int {
	width, _ := r.self(L).Size()
	return api.Number(L, width)
}

func (r *Reader) height(L *lua.LState) int {
	_, height := r.self(L).Size()
	return api.Number(L, height)
}

func (r *Reader) isSolid(L *lua.LState) int {
	vm.Charge(L, readCost)
	x, y := readPlace(L, "map:IsSolid")
	return api.Result(L, lua.LBool(r.self(L).IsSolid(x, y)))
}

func (r *Reader) getTile(L *lua.LState) int {
	const method = "map:GetTile"
	vm.Charge(L, readCost+r.self(L).NumLayers())
	m := r.self(L)
	x, y := readPlace(L, method)
	return api.Number(L, int64(m.GetTile(x, y, readLayer(L, method, m, L.Get(4)))))
}

// readPlace reads a method's first two arguments.
func readPlace(L *lua.LState, method string) (x, y float64) {
	x, y = float64(L.ToNumber(2)), float64(L.ToNumber(3))
	if math.IsNaN(x) || math.IsNaN(y) {
		api.Raisef(L, "%s: (%s, %s) is not a place", method, vm.FormatNumber(x), vm.FormatNumber(y))
	}
	return x, y
}

// readLayer reads a layer's name or number, or nil.
func readLayer(L *lua.LState, method string, m *space.Map, lv lua.LValue) int {
	switch lv := lv.(type) {
	case lua.LString:
		layer, err := m.Layer(string(lv))
		if err != nil {
			api.ChargeHint(L, string(lv), m.NumLayers())
			api.Raisef(L, "%s: %w", method, err)
		}
		return layer
	case lua.LNumber:
		return int(readWhole(L, method, "the layer", lv, 1, int64(m.NumLayers())))
	}
	return space.TopLayer
}

func readWhole(L *lua.LState, method, what string, lv lua.LValue, least, most int64) int64 {
	n := float64(lua.LVAsNumber(lv))
	if n != math.Trunc(n) || n < float64(least) || n > float64(most) {
		api.Raisef(L, "%s: %s must be a whole number from %d to %d, not %s", method, what, least, most, vm.FormatNumber(n))
	}
	return int64(n)
}
