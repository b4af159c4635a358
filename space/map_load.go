package space

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space/tiled"
)

// The limits of a map.
const (
	MaxMapSide = 4096
	MaxLayers  = ecs.MaxListItems / components.ChunkTiles // so that the tiles of a chunk fit in one list
)

// MapStore is the store of the map's entities.
const MapStore = "tilemap"

var (
	errLooping  = errors.New("a map cannot be made during a loop over a query")
	errReadOnly = errors.New("only the game's rules can change the map")
)

// MapOptions describes a generated map. The zero value works.
type MapOptions struct {
	// Tileset names a tileset's file in the folder maps. It gives the pictures, and says which tiles are solid.
	// Its tiles are numbered from 1.
	Tileset string
	// Layers names the layers, the lowest first. Default one layer, "ground".
	Layers []string
}

// New makes an empty map, in place of any other.
func (m *Maps) New(width, height int, options MapOptions) (*Map, error) {
	source := &tiled.Map{Width: width, Height: height, RenderOrder: "right-down"}
	if options.Tileset != "" {
		set, err := m.files.Tileset(options.Tileset)
		if err != nil {
			return nil, err
		}
		source.TileWidth, source.TileHeight = set.TileWidth, set.TileHeight
		source.Tilesets = []tiled.NumberedTileset{{First: 1, Tileset: set}}
	}
	if len(options.Layers) == 0 {
		options.Layers = []string{"ground"}
	}
	for _, name := range options.Layers {
		source.Layers = append(source.Layers, tiled.Layer{Name: name, Opacity: 1, Solid: tiled.IsSolidName(name)})
	}
	return m.Load(source)
}

// Load makes the map that source describes, in place of any other. It spawns no assets. After an error, the
// world still has its former map.
func (m *Maps) Load(source *tiled.Map) (*Map, error) {
	if err := cmp.Or(m.checkCanSpawn(), checkSource(source)); err != nil {
		return nil, err
	}
	former := m.entities()
	b := mapBuilder{maps: m, source: source}
	if b.build(); b.err != nil {
		m.despawn(b.spawned)
		return nil, b.err
	}
	m.remove(former)
	return m.Current(), nil
}

func (m *Maps) checkCanSpawn() error {
	switch {
	case m.world.IsMirror():
		return errReadOnly
	case m.world.Frozen():
		return ecs.ErrFrozen
	case m.world.Looping():
		return errLooping
	}
	return nil
}

func checkSize(width, height int) error {
	if width < 1 || width > MaxMapSide || height < 1 || height > MaxMapSide {
		return fmt.Errorf("a map's width and height must be from 1 to %d tiles, not %d and %d", MaxMapSide, width, height)
	}
	return nil
}

func checkSource(source *tiled.Map) error {
	if len(source.Layers) > MaxLayers {
		return fmt.Errorf("a map has at most %d layers of tiles, not %d", MaxLayers, len(source.Layers))
	}
	for _, layer := range source.Layers {
		if n := len(layer.Cells); n != 0 && n != source.Width*source.Height {
			return fmt.Errorf("the layer %.100q has %d cells, which does not fit the map's size", layer.Name, n)
		}
	}
	return checkSize(source.Width, source.Height)
}

// entities returns every entity that is part of a map, in order of id.
func (m *Maps) entities() (all []ecs.Entity) {
	for _, q := range []*ecs.Query{m.header.all.Query, m.layer.all.Query, m.tileset.all.Query, m.chunk.all.Query, m.object.all.Query} {
		all = q.AppendEntities(all)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// remove despawns the entities of a former map. An object of the game that a rule has given one of the map's
// components only loses that component.
func (m *Maps) remove(entities []ecs.Entity) {
	j, store := m.world.Journal(), m.world.Store(MapStore)
	for _, e := range entities {
		if table, _ := m.world.Locate(e); table.Store() == store {
			j.Despawn(e)
			continue
		}
		for _, c := range []*ecs.Component{m.header.Component(), m.layer.Component(), m.tileset.Component(), m.chunk.Component(), m.object.Component()} {
			j.Remove(e, c)
		}
	}
}

func (m *Maps) despawn(entities []ecs.Entity) {
	for _, e := range entities {
		m.world.Journal().Despawn(e)
	}
}

func (m *Maps) spawn(values ...any) (ecs.Entity, error) {
	return m.world.Journal().Spawn(m.world.Store(MapStore), nil, values...)
}
