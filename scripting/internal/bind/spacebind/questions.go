// Package spacebind binds the questions of package space to Lua, once for a game's scripts and for both scripts of
// a player's module. A [Source] decides what there is to find.
package spacebind

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/paths"
)

// These are costs in Lua instructions.
const (
	questionCost       = 20
	workPerInstruction = 4 // examining this many tiles, cells or points costs one instruction
)

// hitBytes is the memory of what Raycast returns.
const hitBytes = 512

// A Source is the world as a script may ask about it. Only PushEntities charges the script. A charge may suspend a
// module while the world changes, so a question is answered first and paid for afterwards.
type Source interface {
	// Places, Obstacles and Paths return what is to be searched, and what the script owes for its preparation.
	Places() (places *space.Places, cost int)
	Obstacles() (obstacles *space.Obstacles, cost int)
	Paths() (finder *paths.Finder, cost int)
	// EntityOf returns the entity that a Lua value stands for, or None.
	EntityOf(lv lua.LValue) ecs.Entity
	// PositionOf returns where an entity is, if the script may know.
	PositionOf(e ecs.Entity) (at values.Vector3, known bool)
	// PushEntities pushes a list of entities as the result of a method.
	PushEntities(L *lua.LState, entities []ecs.Entity) int
}

// Questions holds the methods of World that ask about space.
type Questions struct {
	World  *ecsbind.World
	Source Source
	Plane  space.Plane
	// Lenient lets an empty table stand for the origin, as it does in Spawn. It also lets Near find nothing
	// around a position that is not finite, which is otherwise an error.
	Lenient bool
	// MomentSeenBy answers the option seenBy. If it is nil, filters lack that option.
	MomentSeenBy func(player ecs.Entity) (space.Moment, error)

	nearby        []ecs.Entity
	with, without []*ecs.Component // of the latest filter
}

// PointType is the type of a position in a method's signature.
const PointType = "table|Vector2|Vector3|Entity"

// HitClass describes what Raycast returns.
var HitClass = api.Class{Name: "RayHit", Doc: "What a ray has met.", Members: []api.Member{
	{Name: "entity", Signature: "Entity", Doc: "The collider's entity, or for a solid tile the map's."},
	{Name: "position", Signature: "Vector3", Doc: "Where the ray meets the surface."},
	{Name: "normal", Signature: "Vector3", Doc: "The direction out of the surface, 1 long."},
	{Name: "distance", Signature: "number", Doc: "How far the ray has come."},
}}

// Members describes the methods. It may be called on a zero Questions.
func (q *Questions) Members() []api.Member {
	const around = "(position: " + PointType + ", radius: number, filter?: SearchOptions)"
	return []api.Member{
		{Name: "Near", Signature: around + ": Entity[]", Run: q.near,
			Doc: "The entities within a radius, nearest first."},
		{Name: "Nearest", Signature: around + ": Entity?", Run: q.nearest,
			Doc: "The nearest entity within a radius, or nil."},
		{Name: "Raycast", Run: q.raycast,
			Signature: "(from: " + PointType + ", direction: table|Vector2|Vector3, distance: number, filter?: SearchOptions): RayHit?",
			Doc:       "The first collider or solid tile on a ray, or nil."},
		{Name: "Path", Signature: "(from: " + PointType + ", to: " + PointType + ", options?: PathOptions): Vector3[]?", Run: q.path,
			Doc: "The corners of a short way round solid tiles and immovable colliders, ending at to; or nil."},
	}
}

func (q *Questions) near(L *lua.LState) int {
	const method = "World:Near"
	at := q.readPosition(L, method, L.Get(2))
	if !q.Lenient {
		CheckFinite(L, method, at.X, at.Y, at.Z)
	}
	radius := readLength(L, method, "radius", 3)
	filter, moment := q.readFilter(L, method, L.Get(4))
	places, cost := q.Source.Places()
	q.nearby = moment.AppendNear(places, q.nearby[:0], toPosition(at), float32(radius), filter)
	charge(L, cost, places.Work())
	return q.Source.PushEntities(L, q.nearby)
}

func (q *Questions) nearest(L *lua.LState) int {
	const method = "World:Nearest"
	at := q.ReadPosition(L, method, L.Get(2))
	radius := readLength(L, method, "radius", 3)
	filter, moment := q.readFilter(L, method, L.Get(4))
	places, cost := q.Source.Places()
	L.Push(q.World.Entity(moment.Nearest(places, toPosition(at), float32(radius), filter)))
	charge(L, cost, places.Work())
	return 1
}

func (q *Questions) raycast(L *lua.LState) int {
	const method = "World:Raycast"
	from, direction := q.ReadPoint(L, method, L.Get(2)), q.ToPlane(q.readVector(L, method, "direction", L.Get(3)))
	distance := readLength(L, method, "distance", 4)
	filter, moment := q.readFilter(L, method, L.Get(5))
	if direction == (space.Point{}) && distance > 0 {
		api.Raisef(L, "%s: the direction has no length in the game's plane, %s", method, [...]string{space.XY: "xy", space.XZ: "xz"}[q.Plane])
	}
	obstacles, cost := q.Source.Obstacles()
	hit, found := moment.Raycast(obstacles, q.ToPlane(from), direction, distance, filter)
	if !found {
		charge(L, cost, obstacles.Work())
		return api.Result(L, lua.LNil)
	}
	result := L.CreateTable(0, len(HitClass.Members))
	L.Push(result)
	result.RawSetString("entity", q.World.Entity(hit.Entity))
	charge(L, cost, obstacles.Work())
	vm.Allocate(L, hitBytes)
	result.RawSetString("position", values.New(L, q.FromPlane(hit.Position, from)))
	result.RawSetString("normal", values.New(L, q.FromPlane(hit.Normal, values.Vector3{})))
	result.RawSetString("distance", lua.LNumber(hit.Distance))
	return 1
}

func charge(L *lua.LState, cost, work int) { vm.Charge(L, questionCost+cost+work/workPerInstruction) }

// readLength reads the argument at an index of the stack as a length, which may be infinite.
func readLength(L *lua.LState, method, name string, index int) float64 {
	length := float64(L.ToNumber(index))
	if length < 0 || math.IsNaN(length) {
		api.Raisef(L, "%s: the %s cannot be %s", method, name, vm.FormatNumber(length))
	}
	return length
}
