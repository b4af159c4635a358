package half

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scripting/api"
	"github.com/tickwire/tickwire/internal/scripting/face"
	"github.com/tickwire/tickwire/internal/scripting/values"
	"github.com/tickwire/tickwire/internal/scripting/vm"
)

// handleBytes is what an entity in a list is taken to weigh.
const handleBytes = 128

// EntityOf returns the entity that a Lua entity or agent is, or None.
func EntityOf(lv lua.LValue) ecs.Entity {
	if a := api.Held[agent](lv); a != nil {
		return a.id
	}
	return face.EntityOf(lv)
}

func (h *Half) reads(e ecs.Entity, c *ecs.Component, f *ecs.Field) bool {
	return h.config.Reads == nil || h.config.Reads(e, c, f)
}

// A scan stands in for Config.Visible. It remembers its latest list for the step.
type scan struct {
	queries map[*ecs.Component]*ecs.Query
	step    uint64
	with    *ecs.Component
	ids     []ecs.Entity
}

func (h *Half) scanVisible(with *ecs.Component) []ecs.Entity {
	s := &h.scan
	if s.queries == nil {
		s.queries = map[*ecs.Component]*ecs.Query{}
	} else if s.step == h.steps && s.with == with {
		return s.ids
	}
	if s.queries[with] == nil {
		var filter ecs.Filter
		if with != nil {
			filter.With = []*ecs.Component{with}
		}
		s.queries[with] = h.config.World.Query(filter)
	}
	s.step, s.with, s.ids = h.steps, with, s.queries[with].AppendEntities(s.ids[:0])
	if sees := h.config.Sees; sees != nil {
		s.ids = slices.DeleteFunc(s.ids, func(e ecs.Entity) bool { return !sees(e) })
	}
	slices.Sort(s.ids)
	return s.ids
}

// having returns the entities with a built-in component, which a replica may not know yet.
func (h *Half) having(L *lua.LState, c *ecs.Component) []ecs.Entity {
	if c == nil {
		return nil
	}
	return h.face.Listed(L, c)
}

// entityList leaves out those that went while a charge kept the script waiting.
func (h *Half) entityList(L *lua.LState, ids []ecs.Entity) int {
	vm.Allocate(L, len(ids)*handleBytes)
	items := make([]lua.LValue, 0, len(ids))
	for _, e := range ids {
		if h.face.Exists(e) {
			items = append(items, h.face.Entity(e))
		}
	}
	return api.Result(L, api.List(L, items))
}

func (h *Half) localPlayer(L *lua.LState) int { return api.Result(L, h.face.Entity(h.player())) }

func (h *Half) allPlayers(L *lua.LState) int {
	return h.entityList(L, h.having(L, h.builtins().player.component))
}

func (h *Half) near(L *lua.LState) int {
	center, radius := h.Point(L, "World:Near", L.Get(2)), float64(L.ToNumber(3))
	if radius < 0 || math.IsNaN(radius) {
		api.Raisef(L, "World:Near: the radius cannot be %s", vm.FormatNumber(radius))
	}
	ids := h.having(L, h.builtins().position.component)
	vm.Allocate(L, len(ids)*wordSize)
	vm.Charge(L, 2*len(ids))
	type neighbor struct {
		id       ecs.Entity
		distance float64
	}
	var found []neighbor
	for _, e := range ids {
		if at, has := h.positionOf(e); has {
			if distance := length(minus(at, center)); distance <= radius {
				found = append(found, neighbor{e, distance})
			}
		}
	}
	vm.Allocate(L, len(found)*2*wordSize)
	vm.Charge(L, len(found)*bits.Len(uint(len(found)))/2)
	slices.SortFunc(found, func(a, b neighbor) int { return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.id, b.id)) })
	ids = ids[:len(found)]
	for i, n := range found {
		ids[i] = n.id
	}
	return h.entityList(L, ids)
}

func (h *Half) positionOf(e ecs.Entity) (values.Vector3, bool) {
	if !h.face.Exists(e) {
		return values.Vector3{}, false
	}
	position := h.row(e, &h.builtins().position)
	return position.vector(), position.Valid()
}

// Point reads a position for a method: a vector, an entity, an agent, or anything
// with an x, a y or a z. Its coordinates are finite, even as float32.
func (h *Half) Point(L *lua.LState, method string, lv lua.LValue) values.Vector3 {
	at, known := values.As[values.Vector3](lv)
	if flat, isFlat := values.As[values.Vector2](lv); isFlat {
		at = values.Vector3{X: flat.X, Y: flat.Y}
	} else if e := EntityOf(lv); e != ecs.None {
		if at, known = h.positionOf(e); !known {
			api.Raisef(L, "%s: entity %d has no Position, or is gone", method, e)
		}
	} else if !known {
		at = coordinates(L, method, lv)
	}
	checkFinite(L, method, at.X, at.Y, at.Z)
	return at
}

func coordinates(L *lua.LState, method string, lv lua.LValue) values.Vector3 {
	if kind := api.TypeName(lv); kind != "table" && kind != "component" {
		api.Raisef(L, "%s: expected a position, got %s", method, api.TypeName(lv))
	}
	var axes [3]float64
	given := false
	for i, name := range []lua.LString{"x", "y", "z"} {
		switch n := vm.Get(L, lv, name).(type) {
		case lua.LNumber:
			axes[i], given = float64(n), true
		case *lua.LNilType:
		default:
			api.Raisef(L, "%s: the position's %s must be a number", method, name)
		}
	}
	if !given {
		api.Raisef(L, "%s: the position has no x, y or z", method)
	}
	return values.Vector3{X: axes[0], Y: axes[1], Z: axes[2]}
}

func checkFinite(L *lua.LState, method string, numbers ...float64) {
	for _, n := range numbers {
		if math.IsNaN(n) || math.Abs(n) > math.MaxFloat32 {
			api.Raisef(L, "%s: expected finite numbers, got %s", method, vm.FormatNumber(n))
		}
	}
}

func minus(a, b values.Vector3) values.Vector3 {
	return values.Vector3{X: a.X - b.X, Y: a.Y - b.Y, Z: a.Z - b.Z}
}

func length(v values.Vector3) float64 { return math.Sqrt(v.X*v.X + v.Y*v.Y + v.Z*v.Z) }
