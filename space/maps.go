package space

import (
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space/tiled"
)

// Maps gives access to the map of one world. In a frozen world, any number of threads may read through it.
type Maps struct {
	mapIndex
	current Map
	files   *tiled.Library
}

// NewMaps returns the Maps of a world. A simulation and a replica each have their own.
func NewMaps(w *ecs.World) *Maps {
	m := &Maps{mapIndex: mapIndex{world: w}}
	if m.current.maps = m; !w.IsMirror() {
		m.bind()
	}
	return m
}

// Adopt is for Tickwire's own packages. A replica calls it after each update. Once the server has sent a map,
// it gives the map's components their Go types.
func (m *Maps) Adopt() {
	w := m.world
	if !m.bound && slices.ContainsFunc(w.Stores(), func(s *ecs.Store) bool { return s.Name() == MapStore }) &&
		ecs.Adopt[components.TileMap](w) && ecs.Adopt[components.TileLayer](w) && ecs.Adopt[components.TileSet](w) &&
		ecs.Adopt[components.TileChunk](w) && ecs.Adopt[components.TileObject](w) {
		m.bind()
	}
}

// Current returns the world's map, or nil if it has none.
func (m *Maps) Current() *Map {
	if m.catchUp(); m.entity == ecs.None {
		return nil
	}
	return &m.current
}

// Walls returns the solid tiles, of which there are none without a map. The pointer is always the same, but only
// a call of Walls is sure to bring its content up to date.
func (m *Maps) Walls() *Walls {
	m.catchUp()
	return &m.walls
}

// Chunks returns the entities of the map's chunks, row by row from the bottom, and how many there are in a row.
// A chunk that the world lacks is None. The list is valid until the world changes. Do not change it.
func (m *Maps) Chunks() (chunks []ecs.Entity, columns int) {
	m.catchUp()
	return m.chunks, m.columns
}

// Work returns how many entities have been visited in order to follow the spawns, despawns and writes of rules.
// Lua's bindings charge a script for its share.
func (m *Maps) Work() int { return m.work }
