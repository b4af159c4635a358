package space

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// SeenWalls holds the solid tiles of only those chunks of a map that one player sees. The zero value is ready.
type SeenWalls struct {
	walls   Walls
	version uint64       // that of the whole map's walls, when they were copied
	slots   []int        // the places in Maps.chunks that have been copied
	next    []int        // the same for the call of Update that is under way
	chunks  []ecs.Entity // what list gave then
}

// Update returns the walls of the chunks that list gives for the component TileChunk. Neither the tiles nor the
// Version of the result says anything about another chunk.
func (s *SeenWalls) Update(m *Maps, list func(with *ecs.Component) []ecs.Entity) *Walls {
	whole, seen := m.Walls(), list(m.chunk.Component())
	if s.walls.width != whole.width || s.walls.height != whole.height {
		s.walls.reset(whole.width, whole.height)
		s.slots = s.slots[:0]
	} else if s.version == whole.version && slices.Equal(s.chunks, seen) {
		return &s.walls
	}
	s.version, s.chunks, s.next = whole.version, append(s.chunks[:0], seen...), s.next[:0]
	for _, e := range seen {
		if slot := m.slotOf(m.chunk.Get(e)); slot >= 0 && m.chunks[slot] == e {
			s.next = append(s.next, slot)
			s.copyChunk(whole, slot%m.columns, slot/m.columns)
		}
	}
	slices.Sort(s.next)
	for _, slot := range s.slots {
		if _, stillSeen := slices.BinarySearch(s.next, slot); !stillSeen {
			s.copyChunk(&Walls{}, slot%m.columns, slot/m.columns)
		}
	}
	s.slots, s.next = s.next, s.slots
	return &s.walls
}

func (s *SeenWalls) copyChunk(from *Walls, column, row int) {
	x := column * chunkSide
	for y := row * chunkSide; y < (row+1)*chunkSide; y++ {
		var bits uint32
		if y < from.height {
			bits = uint32(from.words[y*from.stride+x>>6] >> (x & 32))
		}
		s.walls.setRow(x, y, bits)
	}
}
