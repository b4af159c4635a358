package space

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/space/tiled"
)

// Map is a world's tile map. It stands for whichever map the world has now, so it stays valid when another map
// is loaded. Its methods take any place in a tile for that tile.
type Map struct {
	maps *Maps
	sees func(ecs.Entity) bool // nil for all
}

// SeenBy returns a read-only view of the map, which like a client's map has no objects, and has tiles only in the
// chunks for which sees reports true. It returns nil if the map's own entity is not seen.
func (m *Map) SeenBy(sees func(ecs.Entity) bool) *Map {
	if !sees(m.Entity()) {
		return nil
	}
	return &Map{m.maps, sees}
}

// TopLayer stands for the highest visible layer that has a tile at a place, or else for the lowest layer.
// Other layers are numbered from 1 for the lowest.
const TopLayer = 0

// Entity returns the entity that has the component TileMap.
func (m *Map) Entity() ecs.Entity {
	m.maps.catchUp()
	return m.maps.entity
}

// Size returns the width and the height in tiles.
func (m *Map) Size() (width, height int) { return m.maps.Walls().Size() }

// IsSolid reports whether a tile is solid. Outside the map nothing is.
func (m *Map) IsSolid(x, y float64) bool {
	at, inside := m.locate(x, y)
	return inside && at.chunk != ecs.None && m.maps.walls.Solid(at.x, at.y)
}

// GetTile returns the number of the tile that a layer has at a place, without flip flags, or 0 for none.
func (m *Map) GetTile(x, y float64, layer int) uint32 {
	at, inside := m.locate(x, y)
	if !inside {
		return 0
	}
	return m.cell(at, m.resolve(at, layer)) & tiled.NumberMask
}

// NumLayers returns the number of layers.
func (m *Map) NumLayers() int {
	m.maps.catchUp()
	return len(m.maps.layers)
}

// Layer returns the number of the lowest layer with this name.
func (m *Map) Layer(name string) (int, error) {
	for i := range m.NumLayers() {
		if m.layer(i+1).Name == name {
			return i + 1, nil
		}
	}
	var names []string
	for i := range m.maps.layers {
		names = append(names, m.layer(i+1).Name)
	}
	return 0, fmt.Errorf("the map has no layer %.100q%s", name, suggest.Hint(name, names))
}

// Object is an object of a map's file.
type Object struct {
	Name, Class   string
	X, Y          float64 // its centre
	Width, Height float64
	Properties    tiled.Properties
}

// Objects returns the objects of the map's file, in the file's order. A client's map has none.
func (m *Map) Objects() []Object {
	if m.sees != nil {
		return nil
	}
	var objects []Object
	for _, e := range m.maps.object.sorted(func(o *components.TileObject) int32 { return o.Number }) {
		o := m.maps.object.Get(e)
		object := Object{Name: o.Name, Class: o.Class, X: o.X, Y: o.Y, Width: o.Width, Height: o.Height}
		_ = json.Unmarshal([]byte(o.Properties), &object.Properties) // Text that a script has spoilt gives no properties.
		objects = append(objects, object)
	}
	return objects
}

// A place is a tile inside the map.
type place struct {
	x, y  int
	chunk ecs.Entity // None if the chunk is missing or not seen
}

// offset returns the tile's position among the cells that its chunk has for one layer.
func (p place) offset() int { return p.y%chunkSide*chunkSide + p.x%chunkSide }

// locate brings the index up to date, and finds a tile.
func (m *Map) locate(x, y float64) (at place, inside bool) {
	width, height := m.Size()
	if inside = x >= 0 && x < float64(width) && y >= 0 && y < float64(height); inside {
		at.x, at.y = int(x), int(y)
		at.chunk = m.maps.chunks[at.y/chunkSide*m.maps.columns+at.x/chunkSide]
		if m.sees != nil && !m.sees(at.chunk) {
			at.chunk = ecs.None
		}
	}
	return at, inside
}

func (m *Map) layer(number int) *components.TileLayer {
	return m.maps.layer.Get(m.maps.layers[number-1])
}

// resolve turns TopLayer into a layer's number.
func (m *Map) resolve(at place, layer int) int {
	if layer != TopLayer {
		return layer
	}
	for layer = len(m.maps.layers); layer > 1; layer-- {
		if m.cell(at, layer) != 0 && !m.layer(layer).Hidden {
			return layer
		}
	}
	return 1
}

// cellIndex returns where a chunk's Tiles has a cell, or -1.
func (m *Map) cellIndex(at place, layer int) int {
	chunk := m.maps.chunk.Get(at.chunk)
	if chunk == nil || layer < 1 || layer > len(m.maps.layers) {
		return -1
	}
	if i := slices.Index(chunk.Layers, m.layer(layer).Number); i >= 0 && (i+1)*components.ChunkTiles <= len(chunk.Tiles) {
		return i*components.ChunkTiles + at.offset()
	}
	return -1
}

func (m *Map) cell(at place, layer int) tiled.Cell {
	if i := m.cellIndex(at, layer); i >= 0 {
		return tiled.Cell(m.maps.chunk.Get(at.chunk).Tiles[i])
	}
	return 0
}
