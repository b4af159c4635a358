package space

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

const chunkSide = components.ChunkSide

// A mapIndex finds the entities of a map, and keeps the Walls that follow from them. It makes no assumption about
// the components' values, which a script or a server may have chosen.
type mapIndex struct {
	world   *ecs.World
	bound   bool // the parts have been made
	header  part[components.TileMap]
	layer   part[components.TileLayer]
	tileset part[components.TileSet]
	chunk   part[components.TileChunk]
	object  part[components.TileObject]

	// If valid is set, the fields below them follow from the parts as they were when they had these counts.
	valid                                   bool
	outlineStamp, chunkVersion, chunkWrites uint64

	entity           ecs.Entity   // the entity with TileMap, or None
	layers, tilesets []ecs.Entity // in ascending order of Number and of First
	chunks           []ecs.Entity // row by row, with None where the world has no chunk
	columns          int          // the chunks in a row
	walls            Walls

	work int // see Maps.Work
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

func (m *mapIndex) bind() {
	w := m.world
	m.header, m.layer, m.tileset = newPart[components.TileMap](w), newPart[components.TileLayer](w), newPart[components.TileSet](w)
	m.chunk, m.object, m.bound = newPart[components.TileChunk](w), newPart[components.TileObject](w), true
	w.BeforeFreeze(m.catchUp)
}

// catchUp brings the index in line with the components.
func (m *mapIndex) catchUp() {
	if !m.bound || m.world.Frozen() {
		return
	}
	outline, version, writes := m.header.stamp()+m.layer.stamp()+m.tileset.stamp(), m.chunk.all.Version(), m.chunk.writes.Count()
	newOutline, newChunks := !m.valid || outline != m.outlineStamp, !m.valid || version != m.chunkVersion
	if !newOutline && !newChunks && writes == m.chunkWrites {
		return
	}
	if newOutline || newChunks {
		m.world.Journal().OnUndo(func() { m.valid = false }) // An undo drops tables, and so turns the counts back.
	}
	if resized := newOutline && m.readOutline(); resized || newChunks || !m.readWrittenChunks() {
		m.readChunks()
	}
	m.valid, m.outlineStamp, m.chunkVersion, m.chunkWrites = true, outline, version, writes
}

// readOutline finds the map, its layers and its tilesets. A map of an impossible size counts as none.
func (m *mapIndex) readOutline() (resized bool) {
	m.layers = m.layer.sorted(func(l *components.TileLayer) int32 { return l.Number })
	m.tilesets = m.tileset.sorted(func(s *components.TileSet) int32 { return s.First })
	var width, height int
	m.entity = ecs.None
	for e, h := range m.header.all.All() {
		if checkSize(int(h.Width), int(h.Height)) == nil && (m.entity == ecs.None || e < m.entity) {
			m.entity, width, height = e, int(h.Width), int(h.Height)
		}
	}
	m.work += len(m.layers) + len(m.tilesets) + m.header.all.Count()
	if resized = width != m.walls.width || height != m.walls.height; resized {
		m.walls.reset(width, height)
		m.columns = chunksFor(width)
		m.chunks = make([]ecs.Entity, m.columns*chunksFor(height))
	}
	return resized
}

func chunksFor(tiles int) int { return (tiles + chunkSide - 1) / chunkSide }

// readChunks finds every chunk. Of two chunks in one place, the one with the lower id counts.
func (m *mapIndex) readChunks() {
	clear(m.chunks)
	m.work += m.chunk.all.Count() + len(m.chunks)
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
func (m *mapIndex) readWrittenChunks() bool {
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
func (m *mapIndex) slotOf(c *components.TileChunk) int {
	if c == nil || c.X < 0 || int(c.X) >= m.columns || c.Y < 0 || int(c.Y) >= chunksFor(m.walls.height) {
		return -1
	}
	return int(c.Y)*m.columns + int(c.X)
}

// readSolid copies the solid tiles of one place of m.chunks into the walls.
func (m *mapIndex) readSolid(slot int) {
	var rows [chunkSide]int32
	if c := m.chunk.Get(m.chunks[slot]); c != nil {
		copy(rows[:], c.Solid)
	}
	x, y := slot%m.columns*chunkSide, slot/m.columns*chunkSide
	for i, bits := range rows {
		m.walls.setRow(x, y+i, uint32(bits))
	}
}
