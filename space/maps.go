package space

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

const chunkSide = components.ChunkSide

// Maps gives access to the map of one world. It keeps an index of the map's entities, and the Walls that follow
// from them. In a frozen world, any number of threads may read through it.
type Maps struct {
	world   *ecs.World
	header  part[components.TileMap]
	layer   part[components.TileLayer]
	tileset part[components.TileSet]
	chunk   part[components.TileChunk]
	object  part[components.TileObject]

	// The index is valid while the parts have these stamps.
	valid                 bool
	outlineStamp, members uint64
	chunkWrites           uint64

	current          Map
	entity           ecs.Entity   // the entity with TileMap, or None
	layers, tilesets []ecs.Entity // in ascending order of Number and of First
	chunks           []ecs.Entity // row by row, with None where the world has no chunk
	columns          int          // the chunks in a row
	walls            Walls
}

// A part is one of the components that make up a map.
type part[T any] struct {
	ecs.Map[T]
	all    *ecs.Query1[T]
	writes *ecs.WriteLog
}

func newPart[T any](w *ecs.World) part[T] {
	m := ecs.NewMap[T](w)
	return part[T]{m, ecs.NewQuery1[T](w), m.Component().LogWrites()}
}

// stamp grows whenever an entity gains, loses or changes the component.
func (p *part[T]) stamp() uint64 { return p.all.Version() + p.writes.Count() }

// sorted returns the entities that have the component, in order of a key and then of id.
func (p *part[T]) sorted(key func(*T) int32) []ecs.Entity {
	entities := p.all.AppendEntities(nil)
	slices.SortFunc(entities, func(a, b ecs.Entity) int {
		return cmp.Or(cmp.Compare(key(p.Get(a)), key(p.Get(b))), cmp.Compare(a, b))
	})
	return entities
}

// NewMaps returns the Maps of a world. A simulation has its own.
func NewMaps(w *ecs.World) *Maps {
	m := &Maps{
		world: w, header: newPart[components.TileMap](w), layer: newPart[components.TileLayer](w),
		tileset: newPart[components.TileSet](w), chunk: newPart[components.TileChunk](w), object: newPart[components.TileObject](w),
	}
	m.current.maps = m
	w.BeforeFreeze(m.catchUp)
	return m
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

// catchUp brings the index in line with the components. It makes no assumption about their values, which a
// script or a server may have chosen.
func (m *Maps) catchUp() {
	if m.world.Frozen() {
		return
	}
	outline, members := m.header.stamp()+m.layer.stamp()+m.tileset.stamp(), m.chunk.all.Version()
	intact := m.valid && outline == m.outlineStamp && members == m.members
	if intact && m.chunkWrites == m.chunk.writes.Count() {
		return
	}
	if !intact || !m.readWrittenChunks() {
		m.readOutline()
		m.readChunks()
		m.world.Journal().OnUndo(func() { m.valid = false }) // An undo drops tables, and so turns stamps back.
	}
	m.valid, m.outlineStamp, m.members, m.chunkWrites = true, outline, members, m.chunk.writes.Count()
}

// readOutline finds the map, its layers and its tilesets. A map of an impossible size counts as none.
func (m *Maps) readOutline() {
	m.layers = m.layer.sorted(func(l *components.TileLayer) int32 { return l.Number })
	m.tilesets = m.tileset.sorted(func(s *components.TileSet) int32 { return s.First })
	var width, height int
	m.entity = ecs.None
	for e, h := range m.header.all.All() {
		if checkSize(int(h.Width), int(h.Height)) == nil && (m.entity == ecs.None || e < m.entity) {
			m.entity, width, height = e, int(h.Width), int(h.Height)
		}
	}
	if width != m.walls.width || height != m.walls.height {
		m.walls.reset(width, height)
		m.columns = chunksFor(width)
		m.chunks = make([]ecs.Entity, m.columns*chunksFor(height))
	}
}

func chunksFor(tiles int) int { return (tiles + chunkSide - 1) / chunkSide }

// readChunks finds every chunk. Of two chunks in one place, the one with the lower id counts.
func (m *Maps) readChunks() {
	clear(m.chunks)
	for e, c := range m.chunk.all.All() {
		if slot := m.slotOf(c); slot >= 0 && (m.chunks[slot] == ecs.None || e < m.chunks[slot]) {
			m.chunks[slot] = e
		}
	}
	for slot := range m.chunks {
		m.readSolid(slot)
	}
}

// readWrittenChunks reads only the chunks that have been written. It reports false if that is not enough.
func (m *Maps) readWrittenChunks() bool {
	written, complete := m.chunk.writes.Since(m.chunkWrites)
	if !complete {
		return false
	}
	for e := range written {
		slot := m.slotOf(m.chunk.Get(e))
		if slot < 0 || m.chunks[slot] != e {
			return false
		}
		m.readSolid(slot)
	}
	return true
}

// slotOf returns a chunk's place in m.chunks, or -1 if the chunk is nil or outside the map.
func (m *Maps) slotOf(c *components.TileChunk) int {
	if c == nil || c.X < 0 || int(c.X) >= m.columns || c.Y < 0 || int(c.Y) >= chunksFor(m.walls.height) {
		return -1
	}
	return int(c.Y)*m.columns + int(c.X)
}

// readSolid copies the solid tiles of one place of m.chunks into the walls.
func (m *Maps) readSolid(slot int) {
	var rows [chunkSide]int32
	if c := m.chunk.Get(m.chunks[slot]); c != nil {
		copy(rows[:], c.Solid)
	}
	x, y := slot%m.columns*chunkSide, slot/m.columns*chunkSide
	for i, bits := range rows {
		m.walls.setRow(x, y+i, uint32(bits))
	}
}
