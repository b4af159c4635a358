package tiled

import (
	"slices"
	"strings"
)

// Map is an orthogonal map. An infinite map is cut down to the rectangle around its chunks, and the lower
// left corner of that rectangle becomes (0, 0).
type Map struct {
	File                  string // its slash path in the game's folder
	Digest                string // changes when the map's file does, or a tileset or template that it uses
	Width, Height         int    // in tiles
	TileWidth, TileHeight int    // the size of a tile of the grid, in pixels
	RenderOrder           string // "right-down", "right-up", "left-down" or "left-up", as seen on the screen
	Background            string // "#rrggbbaa", or empty
	Properties            Properties
	Tilesets              []NumberedTileset // in ascending order of First
	Layers                []Layer           // the tile layers, the lowest first
	Objects               []Object          // the objects of all object layers, in the file's order
	Undrawn               []string          // what the file holds that the stock client does not draw, apart from objects
}

// A Cell is 0 where a layer is empty. Otherwise it holds a tile's number, and flags for how the tile is flipped.
type Cell = uint32

// The bits of a Cell. The diagonal flip, which swaps the axes of the picture, comes before the other two.
const (
	FlipHorizontal Cell = 1 << 31
	FlipVertical   Cell = 1 << 30
	FlipDiagonal   Cell = 1 << 29
	NumberMask     Cell = 1<<28 - 1
)

// Layer is a layer of tiles. Its visibility, opacity, tint, offset and solidity include those of its groups.
type Layer struct {
	Name             string
	Cells            []Cell // the cell at (x, y) is Cells[y*Width+x], so the file's last row comes first
	Solid            bool   // every tile of the layer is solid, even if the layer is hidden
	Hidden           bool
	Opacity          float64
	Tint             string  // "#rrggbbaa", or empty
	OffsetX, OffsetY float64 // how far the layer is drawn from its place, in tiles
	Properties       Properties
}

// IsSolidName reports whether a layer is solid because of its name.
func IsSolidName(name string) bool {
	return slices.Contains([]string{"walls", "collision", "collisions"}, strings.ToLower(name))
}

// Object is an object of an object layer.
type Object struct {
	ID            int
	Name, Class   string
	Layer         string  // the name of its layer
	Shape         string  // "rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "text" or "tile"
	X, Y          float64 // its centre, which includes its layer's offset
	Width, Height float64 // before it is rotated
	Rotation      float64 // in degrees, anticlockwise
	Points        []Point // the corners of a polygon or polyline, as places on the map
	Cell          Cell    // what a tile object shows
	Hidden        bool
	Properties    Properties // its own, then those of its template, then those of its tile
}

// Point is a place on the map.
type Point struct{ X, Y float64 }

// Properties holds custom properties by name. A value is a bool, a float64, a string, an []any for a list, or
// Properties for a class. A colour is "#rrggbb" or "#rrggbbaa", and a reference to an object is its ID.
type Properties = map[string]any

// Tile returns the tileset of a cell, and the tile's ID in it. The tileset is nil if the map has no such tile.
func (m *Map) Tile(cell Cell) (*Tileset, uint32) {
	number := cell & NumberMask
	for i := len(m.Tilesets) - 1; i >= 0; i-- {
		if set := m.Tilesets[i]; set.First <= number {
			if set.Has(number - set.First) {
				return set.Tileset, number - set.First
			}
			break
		}
	}
	return nil, 0
}
