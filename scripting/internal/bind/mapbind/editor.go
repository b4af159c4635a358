package mapbind

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/space"
)

// These are the costs, in Lua instructions, that a script's budget is charged for work done in Go.
const (
	writeCost           = 16
	visitCost           = 8   // for each unit of space.Maps.Work
	entityCost          = 100 // for each part of a new map, and each property of its objects
	cellsPerInstruction = 4
)

// Options describes the table that World:NewMap takes.
var Options = api.Class{Name: "MapOptions", Doc: "A generated map.", Members: []api.Member{
	{Name: "tileset", Signature: "string", Doc: "A tileset's file in the folder maps. Its tiles are numbered from 1."},
	{Name: "layers", Signature: "string[]", Doc: `The names of the layers, the lowest first; { "ground" } by default.`},
}}

// ObjectClass describes the tables that map:Objects returns.
var ObjectClass = api.Class{Name: "MapObject", Doc: "An object of a map's file.", Members: []api.Member{
	{Name: "name", Signature: "string", Doc: "Its name, which may be empty."},
	{Name: "class", Signature: "string", Doc: "Its class, or in older files its type."},
	{Name: "x", Signature: "number", Doc: "Its centre."},
	{Name: "y", Signature: "number", Doc: "Its centre."},
	{Name: "width", Signature: "number", Doc: "In tiles."},
	{Name: "height", Signature: "number", Doc: "In tiles."},
	{Name: "properties", Signature: "table<string, any>", Doc: "Its custom properties."},
}}

// Editor is a Reader that can also make and change maps. The zero value only describes its members.
type Editor struct {
	Reader
	world *ecsbind.World
	maps  *space.Maps
	plane space.Plane
}

// Connect gives the editor its world.
func (e *Editor) Connect(world *ecsbind.World, maps *space.Maps, plane space.Plane) {
	e.world, e.maps, e.plane = world, maps, plane
	e.Current = func(L *lua.LState) *space.Map {
		before := maps.Work()
		m := maps.Current()
		vm.Charge(L, (maps.Work()-before)*visitCost)
		return m
	}
}

// WorldMembers returns the methods of World that concern the map.
func (e *Editor) WorldMembers() []api.Member {
	return []api.Member{
		{Name: "LoadMap", Signature: "(name: string): Map", Run: e.loadMap,
			Doc: "Loads a Tiled map from the folder maps, in place of any other, and spawns the objects whose class names an asset."},
		{Name: "NewMap", Signature: "(width: integer, height: integer, options?: MapOptions): Map", Run: e.newMap,
			Doc: "Makes an empty map, in place of any other."},
		e.WorldMember(),
	}
}

// Class returns the class of the map.
func (e *Editor) Class() api.Class {
	class := e.Reader.Class()
	class.Members = append(class.Members, []api.Member{
		{Name: "SetSolid", Signature: "(x: number, y: number, solid: boolean)", Run: e.setSolid,
			Doc: "Makes a tile solid or open, until the next SetTile there."},
		{Name: "SetTile", Signature: "(x: number, y: number, tile: integer, layer?: string|integer)", Run: e.setTile,
			Doc: "Replaces the tile that GetTile would give, and works out again whether the place is solid."},
		{Name: "Objects", Signature: "(): MapObject[]", Run: e.objects, Doc: "The objects of the map's file."},
	}...)
	return class
}

func (e *Editor) loadMap(L *lua.LState) int {
	name := L.ToString(2)
	source, err := e.maps.Files().Map(name)
	if err != nil && e.maps.Files() != nil {
		api.ChargeHint(L, name, len(e.maps.Files().Maps))
	}
	api.Check(L, err)
	parts := chunksOf(source.Width, source.Height) + len(source.Layers)
	for _, set := range source.Tilesets {
		parts += 1 + len(set.Tiles)
	}
	for _, o := range source.Objects {
		parts += 2 + len(o.Properties)
	}
	vm.Charge(L, parts*entityCost+source.Width*source.Height*len(source.Layers)/cellsPerInstruction)
	e.world.Edit(L, func() error {
		_, err := e.maps.LoadFile(name, e.plane)
		return err
	})
	return e.pushMap(L)
}

func (e *Editor) newMap(L *lua.LState) int {
	const method = "World:NewMap"
	width := int(readWhole(L, method, "the width", L.Get(2), 1, space.MaxMapSide))
	height := int(readWhole(L, method, "the height", L.Get(3), 1, space.MaxMapSide))
	given := Options.Options(L, method, L.Get(4))
	options := space.MapOptions{Tileset: given.String("tileset"), Layers: given.Strings("layers")}
	parts := chunksOf(width, height) + len(options.Layers) + 2
	if given.Has("tileset") {
		set, err := e.maps.Files().Tileset(options.Tileset)
		given.Check(err)
		parts += len(set.Tiles)
	}
	vm.Charge(L, parts*entityCost)
	e.world.Edit(L, func() error {
		_, err := e.maps.New(width, height, options)
		return err
	})
	return e.pushMap(L)
}

// chunksOf returns about how many chunks a map has.
func chunksOf(width, height int) int {
	return (width/components.ChunkSide + 1) * (height/components.ChunkSide + 1)
}

func (e *Editor) setSolid(L *lua.LState) int {
	vm.Charge(L, writeCost)
	m := e.self(L)
	x, y := readPlace(L, "map:SetSolid")
	return e.edit(L, func() error { return m.SetSolid(x, y, L.ToBool(4)) })
}

func (e *Editor) setTile(L *lua.LState) int {
	const method = "map:SetTile"
	m := e.self(L)
	vm.Charge(L, writeCost+2*m.NumLayers())
	x, y := readPlace(L, method)
	tile, layer := readWhole(L, method, "the tile", L.Get(4), 0, math.MaxUint32), readLayer(L, method, m, L.Get(5))
	return e.edit(L, func() error { return m.SetTile(x, y, uint32(tile), layer) })
}

// edit changes a tile, and charges for any reindexing that the change has caused.
func (e *Editor) edit(L *lua.LState, change func() error) int {
	before := e.maps.Work()
	e.world.Edit(L, change)
	vm.Charge(L, (e.maps.Work()-before)*visitCost)
	return 0
}

func (e *Editor) objects(L *lua.LState) int {
	objects := e.self(L).Objects()
	vm.Charge(L, len(objects)*entityCost)
	list := make([]any, len(objects))
	for i, o := range objects {
		list[i] = map[string]any{
			"name": o.Name, "class": o.Class, "x": o.X, "y": o.Y, "width": o.Width, "height": o.Height, "properties": o.Properties,
		}
	}
	return api.Result(L, e.world.ToLua(L, list))
}
