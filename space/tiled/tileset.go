package tiled

import (
	"cmp"
	"slices"
)

// Tileset is either one picture that is cut into a grid of tiles, or a collection in which each tile has its
// own picture. Its sizes are in pixels, and count from the top left corner of a picture.
type Tileset struct {
	Name                  string
	Image                 string // a name like that of Shape.image; empty in a collection
	Transparent           string // "#rrggbb", the colour of Image that is not drawn, or empty
	TileWidth, TileHeight int
	Columns, Count        int // of the grid in Image
	Margin, Spacing       int
	OffsetX, OffsetY      int    // how far to the right and down each tile is drawn from its place
	FitGrid               bool   // tiles are scaled to the map's grid, instead of keeping their size
	KeepAspect            bool   // a scaled tile keeps its proportions
	Tiles                 []Tile // those that the file says something about, in ascending order of ID
}

// NumberedTileset is a tileset in a map. The number of a tile is First plus the tile's ID.
type NumberedTileset struct {
	First uint32
	*Tileset
}

// Tile is what a tileset says about one of its tiles.
type Tile struct {
	ID         uint32
	Class      string
	Solid      bool
	Properties Properties
	Frames     []Frame // its animation

	// In a collection, a tile is this rectangle of its own picture.
	Image               string
	X, Y, Width, Height int
}

// Frame is a step of an animation.
type Frame struct {
	ID           uint32 // the tile to show, of the same tileset
	Milliseconds int
}

// Tile returns what the tileset says about a tile, or nil if it says nothing.
func (s *Tileset) Tile(id uint32) *Tile {
	if i, found := slices.BinarySearchFunc(s.Tiles, id, func(t Tile, id uint32) int { return cmp.Compare(t.ID, id) }); found {
		return &s.Tiles[i]
	}
	return nil
}

// Has reports whether the tileset has a tile with this ID.
func (s *Tileset) Has(id uint32) bool {
	return int64(id) < int64(s.Count) || s.Image == "" && s.Tile(id) != nil
}
