package components

// A room's map is kept in entities without a Position: one TileMap, and any number of TileLayer, TileSet,
// TileChunk and TileObject. Change them through space.Map. Go code that writes to one through a pointer must
// call Component.NoteWrite, because nothing compares the tiles of a map at rest.

// The sizes of a TileChunk.
const (
	ChunkSide  = 32
	ChunkTiles = ChunkSide * ChunkSide
)

// TileMap marks the entity that stands for the map. Tile (0, 0) covers 0 to 1 on both axes, and y is up.
type TileMap struct {
	Width, Height         int32  // in tiles
	TileWidth, TileHeight int32  // the size of a tile in pixels, or 0 if the map has no tileset
	RenderOrder           string // as in Tiled, such as "right-down"
	Background            string // "#rrggbbaa", or empty
	File                  string `net:"never"` // its path in the game's folder, or empty for a generated map
}

// TileChunk holds a square of tiles, whose lower left tile is (X*ChunkSide, Y*ChunkSide).
type TileChunk struct {
	X, Y int32
	// Solid has an item for each row from the bottom, and in it a bit for each tile, from the lowest bit on
	// the left. It may be empty if no tile is solid.
	Solid []int32
	// Layers lists the numbers of the layers that have had a tile here, in no order. For each in turn, Tiles has
	// ChunkTiles cells, row by row from the bottom. A cell has the bits of a tiled.Cell: 0, or a tile's number
	// with Tiled's flip flags in the highest bits.
	Layers, Tiles []int32
}

// TileLayer describes a layer of tiles.
type TileLayer struct {
	Number           int32 // from 1 for the lowest
	Name             string
	Hidden           bool
	Opacity          float32 `net:"default=1"`
	Tint             string  // "#rrggbbaa", or empty
	OffsetX, OffsetY float32 // how far the layer is drawn from its place, in tiles, with y up
	Solid            bool    `net:"never"` // each of its tiles is solid
}

// TileSet describes the tiles whose numbers are First plus an ID below Count. Its sizes are in pixels, and count
// from the top left corner of a picture.
type TileSet struct {
	First, Count          int32
	Image                 string // a name like that of Shape.Image; empty in a collection of pictures
	Transparent           string // "#rrggbb", the colour of Image that is not drawn, or empty
	TileWidth, TileHeight int32
	Columns               int32
	Margin, Spacing       int32
	OffsetX, OffsetY      int32 // how far to the right and down each tile is drawn from its place
	FitGrid               bool  // tiles are scaled to the map's grid, instead of keeping their size
	KeepAspect            bool  // a scaled tile keeps its proportions
	// In a collection, Cutouts has five items for each of Images: a tile's ID, and the x, y, width and height of
	// the tile in that picture.
	Images  []string
	Cutouts []int32
	// Frames has three items for each step of each animation, in order: the ID of the animated tile, the ID of
	// the tile to show, and milliseconds.
	Frames []int32
	Solid  []int32 `net:"never"` // the IDs of the solid tiles, in ascending order
}

// TileObject is an object of the map's file. It is never replicated.
type TileObject struct {
	Number        int32   `net:"never"` // its place among the file's objects
	Name, Class   string  `net:"never"`
	X, Y          float64 `net:"never"` // its centre
	Width, Height float64 `net:"never"`
	Properties    string  `net:"never"` // a JSON object
}
