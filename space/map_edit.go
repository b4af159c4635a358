package space

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space/tiled"
)

// SetSolid makes a tile solid or open, whatever is drawn there, until the next SetTile at that place.
func (m *Map) SetSolid(x, y float64, solid bool) error {
	at, err := m.locateForEdit(x, y)
	if err != nil {
		return err
	}
	return m.setSolid(at, solid)
}

// SetTile puts a tile on a layer, or with 0 removes it, and works out again whether the place is solid.
// The tile's number may have flip flags, such as tiled.FlipHorizontal.
func (m *Map) SetTile(x, y float64, tile uint32, layer int) error {
	at, err := m.locateForEdit(x, y)
	if err != nil {
		return err
	}
	if layer = m.resolve(at, layer); layer < 1 || layer > len(m.maps.layers) {
		return fmt.Errorf("the map has no layer %d: it has %d, numbered from 1", layer, len(m.maps.layers))
	}
	if tile&tiled.NumberMask == 0 {
		tile = 0
	} else if set, _ := m.tilesetOf(tile); set == nil && len(m.maps.tilesets) > 0 {
		return fmt.Errorf("the map's tilesets have no tile %d", tile&tiled.NumberMask)
	}
	solid := m.isSolidCell(tile, layer)
	for other := 1; other <= len(m.maps.layers) && !solid; other++ {
		solid = other != layer && m.isSolidCell(m.cell(at, other), other)
	}
	// Whatever can fail comes before the first change that shows.
	if m.cell(at, layer) != tile && m.cellIndex(at, layer) < 0 {
		if err := m.addLayer(at, layer); err != nil {
			return err
		}
	}
	if err := m.setSolid(at, solid); err != nil || m.cell(at, layer) == tile {
		return err
	}
	return m.setItem(at, "tiles", m.cellIndex(at, layer), int32(tile))
}

// locateForEdit finds a tile that is to be changed, and replaces its chunk if a rule has despawned that.
func (m *Map) locateForEdit(x, y float64) (at place, err error) {
	at, inside := m.locate(x, y)
	switch width, height := m.Size(); {
	case m.maps.world.Frozen():
		err = ecs.ErrFrozen
	case m.maps.world.IsMirror() || m.sees != nil:
		err = errReadOnly
	case !inside:
		err = fmt.Errorf("(%v, %v) is outside the map, which has %d by %d tiles", x, y, width, height)
	case at.chunk == ecs.None:
		if err = m.maps.checkCanSpawn(); err == nil {
			at.chunk, err = m.maps.spawn(replicated, components.TileChunk{X: int32(at.x / chunkSide), Y: int32(at.y / chunkSide)})
		}
	}
	return at, err
}

// tilesetOf returns the tileset that has a cell's tile, or nil, and the tile's ID there.
func (m *Map) tilesetOf(cell tiled.Cell) (*components.TileSet, int32) {
	number := int32(cell & tiled.NumberMask)
	for _, e := range slices.Backward(m.maps.tilesets) {
		if set := m.maps.tileset.Get(e); set.First <= number && number-set.First < set.Count {
			return set, number - set.First
		}
	}
	return nil, 0
}

func (m *Map) isSolidCell(cell tiled.Cell, layer int) bool {
	if cell == 0 || m.layer(layer).Solid {
		return cell != 0
	}
	set, id := m.tilesetOf(cell)
	if set == nil {
		return false
	}
	_, solid := slices.BinarySearch(set.Solid, id)
	return solid
}

func (m *Map) setSolid(at place, solid bool) error {
	if m.maps.walls.Solid(at.x, at.y) == solid {
		return nil
	}
	chunk, row := m.maps.chunk.Get(at.chunk), at.y%chunkSide
	if err := m.lengthen(at, "solid", &chunk.Solid, chunkSide); err != nil {
		return err
	}
	err := m.setItem(at, "solid", row, chunk.Solid[row]^1<<(at.x%chunkSide))
	m.maps.catchUp()
	return err
}

// addLayer gives a chunk empty cells for a layer.
func (m *Map) addLayer(at place, layer int) error {
	chunk, number := m.maps.chunk.Get(at.chunk), m.layer(layer).Number
	i := slices.Index(chunk.Layers, number)
	if i < 0 {
		i = len(chunk.Layers)
	}
	if i >= MaxLayers {
		return fmt.Errorf("a map has at most %d layers of tiles", MaxLayers)
	}
	if err := m.lengthen(at, "tiles", &chunk.Tiles, (i+1)*components.ChunkTiles); err != nil {
		return err
	}
	if err := m.lengthen(at, "layers", &chunk.Layers, i+1); err != nil {
		return err
	}
	return m.setItem(at, "layers", i, number)
}

// lengthen pads a list of a chunk with zeros, up to a length.
func (m *Map) lengthen(at place, field string, list *[]int32, length int) error {
	more := length - len(*list)
	if more <= 0 {
		return nil
	}
	if err := m.maps.world.Grow(4 * int64(more)); err != nil {
		return err
	}
	c, record, f := m.beginWrite(at, field)
	m.maps.world.Journal().Writing(at.chunk, c, record, f)
	*list = slices.Concat(*list, make([]int32, more))
	return nil
}

func (m *Map) setItem(at place, field string, i int, value int32) error {
	c, record, f := m.beginWrite(at, field)
	return m.maps.world.Journal().List(at.chunk, c, record.List(f)).Set(i, value)
}

// beginWrite notes that a field of a chunk is being written, and returns what the journal needs to know of it.
func (m *Map) beginWrite(at place, field string) (*ecs.Component, ecs.Record, *ecs.Field) {
	c := m.maps.chunk.Component()
	c.NoteWrite(at.chunk)
	f, _ := c.Schema().Field(field) // The callers name only fields of TileChunk.
	return c, m.maps.world.Get(at.chunk, c), f
}
