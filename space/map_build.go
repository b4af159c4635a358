package space

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space/tiled"
)

// A mapBuilder spawns the entities of a map. It does nothing more after its first error.
type mapBuilder struct {
	maps    *Maps
	source  *tiled.Map
	spawned []ecs.Entity
	err     error
}

var replicated = components.NetComponent{}

func (b *mapBuilder) build() {
	m, s := b.maps, b.source
	b.describe("the map", s.File, m.header.Component(), replicated, components.TileMap{
		Width: int32(s.Width), Height: int32(s.Height), TileWidth: int32(s.TileWidth), TileHeight: int32(s.TileHeight),
		RenderOrder: s.RenderOrder, Background: s.Background, File: s.File,
	})
	for i, l := range s.Layers {
		b.describe("the layer", l.Name, m.layer.Component(), replicated, components.TileLayer{
			Number: int32(i + 1), Name: l.Name, Hidden: l.Hidden, Opacity: float32(l.Opacity), Tint: l.Tint,
			OffsetX: float32(l.OffsetX), OffsetY: float32(l.OffsetY), Solid: l.Solid,
		})
	}
	for _, set := range s.Tilesets {
		b.describe("the tileset", set.Name, m.tileset.Component(), replicated, tileSetOf(set))
	}
	for y := range chunksFor(s.Height) {
		for x := 0; x < chunksFor(s.Width) && b.err == nil; x++ {
			b.spawn(replicated, b.chunkAt(x, y))
		}
	}
	for i, o := range s.Objects {
		properties, err := json.Marshal(o.Properties)
		b.fail("the object", o.Name, err)
		b.describe("the object", o.Name, m.object.Component(), components.TileObject{
			Number: int32(i + 1), Name: o.Name, Class: o.Class, X: o.X, Y: o.Y, Width: o.Width, Height: o.Height, Properties: string(properties),
		})
	}
}

func (b *mapBuilder) spawn(values ...any) (e ecs.Entity) {
	if b.err == nil {
		if e, b.err = b.maps.spawn(values...); b.err == nil {
			b.spawned = append(b.spawned, e)
		}
	}
	return e
}

// describe spawns an entity whose component c holds text and lists from the file. It stores each field once
// more through Record.Set, which unlike a spawn checks the limits that saves and clients rely on.
func (b *mapBuilder) describe(kind, name string, c *ecs.Component, values ...any) {
	if r := b.maps.world.Get(b.spawn(values...), c); r.Valid() {
		for _, f := range r.Schema().Fields() {
			b.fail(kind, name, r.Set(f, r.Get(f)))
		}
	}
}

func (b *mapBuilder) fail(kind, name string, err error) {
	if b.err == nil && err != nil {
		b.err = fmt.Errorf("%s %.100q: %w", kind, name, err)
	}
}

func tileSetOf(s tiled.NumberedTileset) components.TileSet {
	set := components.TileSet{
		First: int32(s.First), Count: int32(s.Count), Image: s.Image, Transparent: s.Transparent,
		TileWidth: int32(s.TileWidth), TileHeight: int32(s.TileHeight), Columns: int32(s.Columns),
		Margin: int32(s.Margin), Spacing: int32(s.Spacing), OffsetX: int32(s.OffsetX), OffsetY: int32(s.OffsetY),
		FitGrid: s.FitGrid, KeepAspect: s.KeepAspect,
	}
	for _, t := range s.Tiles {
		id := int32(t.ID)
		if s.Image == "" {
			set.Count = max(set.Count, id+1)
		}
		if t.Image != "" {
			set.Images = append(set.Images, t.Image)
			set.Cutouts = append(set.Cutouts, id, int32(t.X), int32(t.Y), int32(t.Width), int32(t.Height))
		}
		for _, frame := range t.Frames {
			set.Frames = append(set.Frames, id, int32(frame.ID), int32(frame.Milliseconds))
		}
		if t.Solid {
			set.Solid = append(set.Solid, id)
		}
	}
	return set
}

// chunkAt cuts a chunk out of the source. The chunk leaves out the layers that are empty there.
func (b *mapBuilder) chunkAt(column, row int) components.TileChunk {
	s, chunk := b.source, components.TileChunk{X: int32(column), Y: int32(row)}
	left, bottom := column*chunkSide, row*chunkSide
	var solid [chunkSide]int32
	for i, layer := range s.Layers {
		if len(layer.Cells) == 0 {
			continue
		}
		var cells [components.ChunkTiles]int32
		for y := range min(chunkSide, s.Height-bottom) {
			for x, cell := range layer.Cells[(bottom+y)*s.Width+left:][:min(chunkSide, s.Width-left)] {
				if cells[y*chunkSide+x] = int32(cell); cell != 0 && (layer.Solid || b.isSolid(cell)) {
					solid[y] |= 1 << x
				}
			}
		}
		if cells != [components.ChunkTiles]int32{} {
			chunk.Layers, chunk.Tiles = append(chunk.Layers, int32(i+1)), append(chunk.Tiles, cells[:]...)
		}
	}
	if solid != [chunkSide]int32{} {
		chunk.Solid = slices.Clone(solid[:])
	}
	return chunk
}

func (b *mapBuilder) isSolid(cell tiled.Cell) bool {
	set, id := b.source.Tile(cell)
	if set == nil {
		return false
	}
	tile := set.Tile(id)
	return tile != nil && tile.Solid
}
