package modscript

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/bind/mapbind"
	"github.com/tickwire/tickwire/scripting/internal/bind/spacebind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/space"
)

// handleBytes is the memory that is charged for each entity in a list.
const handleBytes = 128

// entityOf returns the entity behind a Lua entity or agent, or None.
func entityOf(lv lua.LValue) ecs.Entity {
	if a := api.Held[agent](lv); a != nil {
		return a.id
	}
	return ecsbind.EntityOf(lv)
}

// A view is the world as one player sees it. Its embedded binding makes the Lua values.
type view struct {
	*ecsbind.World
	source  *ecs.World
	player  func() ecs.Entity
	reads   func(ecs.Entity, *ecs.Component, *ecs.Field) bool
	visible func(with *ecs.Component) []ecs.Entity
	cached  builtins

	surroundings surroundings
	questions    spacebind.Questions
	tiles        mapbind.Reader
}

func (v *view) init(config Config, clock *clock) {
	*v = view{source: config.World, player: config.Player, reads: config.Reads, visible: config.Visible}
	if v.visible == nil {
		v.visible = (&scan{world: config.World, sees: config.Sees, clock: clock, queries: map[*ecs.Component]*ecs.Query{}}).visible
	}
	v.World = ecsbind.New(config.World, ecsbind.Hooks{
		Sees: config.Sees, Reads: config.Reads, Asset: config.Asset, List: v.visible, Step: func() uint64 { return clock.step },
	})
	v.surroundings = surroundings{view: v, maps: config.Maps}
	v.questions = spacebind.Questions{World: v.World, Source: &v.surroundings, Plane: config.Plane}
	v.tiles.Current = func(*lua.LState) *space.Map { return seenMap(config) }
}

// seenMap returns the part of the map that the player sees, or nil.
func seenMap(config Config) *space.Map {
	if config.Maps == nil {
		return nil
	}
	m := config.Maps().Current()
	if m != nil && config.Sees != nil {
		return m.SeenBy(config.Sees)
	}
	return m
}

func (v *view) worldClass() api.Class {
	class := v.WorldClass(append(v.questions.Members(), v.tiles.WorldMember())...)
	class.Doc = "The objects that the player sees, in order of id. They are read-only."
	return class
}

func (v *view) playersClass() api.Class {
	return api.Class{Name: "Players", Doc: "The room's players.", Global: true, Members: []api.Member{
		{Name: "GetLocal", Signature: "(): Entity", Run: v.localPlayer, Doc: "The player whose module this is."},
		{Name: "GetAll", Signature: "(): Entity[]", Run: v.allPlayers, Doc: "The players that this one sees, in order of id."},
	}}
}

func (v *view) components(L *lua.LState, names []string) (found []*ecs.Component) {
	for _, name := range names {
		found = append(found, v.Component(L, name))
	}
	return found
}

// having returns the visible entities that have the built-in component c. c may be nil, which it is until a
// client's replica has learned of the component from the server.
func (v *view) having(L *lua.LState, c *ecs.Component) []ecs.Entity {
	if c == nil {
		return nil
	}
	return v.Listed(L, c)
}

// entityList pushes a list of entities, without those that vanished while the script was suspended.
func (v *view) entityList(L *lua.LState, ids []ecs.Entity) int {
	vm.Allocate(L, len(ids)*handleBytes)
	items := make([]lua.LValue, 0, len(ids))
	for _, e := range ids {
		if v.Exists(e) {
			items = append(items, v.Entity(e))
		}
	}
	return api.Result(L, api.List(L, items))
}

func (v *view) localPlayer(L *lua.LState) int { return api.Result(L, v.Entity(v.player())) }

func (v *view) allPlayers(L *lua.LState) int {
	return v.entityList(L, v.having(L, v.builtins().player.component))
}

// A team is the id in a Team component, if the entity has that component.
type team struct {
	id    float64
	given bool
}

// ownerOf returns the player who owns an entity, or None if that player is not visible. A player owns itself.
func (v *view) ownerOf(e ecs.Entity) ecs.Entity {
	b := v.builtins()
	if v.row(e, &b.player).Valid() {
		return e
	}
	if owner := field[ecs.Entity](v.row(e, &b.owner), 0, ecs.Ref); v.Exists(owner) {
		return owner
	}
	return ecs.None
}

func (v *view) teamOf(e, owner ecs.Entity) team {
	r := v.row(e, &v.builtins().team)
	if !r.Valid() {
		r = v.row(owner, &v.builtins().team)
	}
	return team{r.number(0), r.Valid()}
}
