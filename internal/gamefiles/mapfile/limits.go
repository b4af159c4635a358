package mapfile

import "github.com/tickwire/tickwire/space"

// Each limit is checked before the memory that it bounds is taken. docs/limits.md lists them.
const (
	maxFileBytes  = 32 << 20
	maxFileParts  = 2_000_000 // the elements and attributes of a file, apart from the tiles of its layers
	maxAttributes = 100       // of one element
	maxNesting    = 100

	maxSide     = space.MaxMapSide
	maxLayers   = space.MaxLayers
	maxMapCells = 16 << 20 // in all the layers of a map
	maxObjects  = 65_535
	maxPixels   = 1 << 16 // any size within a tileset
	maxDistance = 1e9     // any place or size on a map, in pixels

	// These hold for all the files of a game together, since all maps stay in memory.
	maxGameBytes  = 256 << 20
	maxGameCells  = 64 << 20
	maxGameValues = 4_000_000 // objects, with the properties and corners that they have or inherit
)
