package mapfile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/space/tiled"
)

// A tileset adds to a tiled.Tileset what only the reading of objects needs.
type tileset struct {
	tiled.Tileset
	anchor tiled.Point // where a tile object's position is, as fractions of its size from its top left corner
}

var anchors = map[string]tiled.Point{
	"topleft": {X: 0, Y: 0}, "top": {X: 0.5, Y: 0}, "topright": {X: 1, Y: 0},
	"left": {X: 0, Y: 0.5}, "center": {X: 0.5, Y: 0.5}, "right": {X: 1, Y: 0.5},
	"bottomleft": {X: 0, Y: 1}, "bottom": {X: 0.5, Y: 1}, "bottomright": {X: 1, Y: 1},
	"unspecified": {X: 0, Y: 1}, "": {X: 0, Y: 1},
}

// A palette holds the tilesets of a map or a template, in ascending order of their first numbers.
type palette []numbered

type numbered struct {
	first uint32
	*tileset
}

func (r *Reader) readPalette(parent *element) (p palette) {
	for e := range parent.all("tileset") {
		set := numbered{first: uint32(e.whole("firstgid", 1, int(tiled.NumberMask)))}
		if e.get("source") == "" {
			set.tileset = r.readTileset(e)
		} else {
			set.tileset, _ = follow(r, e, "source", r.tilesets, Tileset, r.readTileset)
		}
		if len(p) > 0 && set.first <= p[len(p)-1].first {
			e.fail("the firstgid of this tileset must be greater than that of the tileset before it")
		}
		if e.doc.err == nil {
			p = append(p, set)
		}
	}
	return p
}

// find returns the tileset of a cell, and the tile's ID in it. The tileset is nil if there is no such tile.
func (p palette) find(cell tiled.Cell) (*tileset, uint32) {
	number := cell & tiled.NumberMask
	after, _ := slices.BinarySearchFunc(p, number+1, func(set numbered, n uint32) int { return cmp.Compare(set.first, n) })
	if after == 0 || !p[after-1].Has(number-p[after-1].first) {
		return nil, 0
	}
	return p[after-1].tileset, number - p[after-1].first
}

func (r *Reader) readTileset(e *element) *tileset {
	set := &tileset{Tileset: tiled.Tileset{
		Name:      e.get("name"),
		TileWidth: e.whole("tilewidth", 0, maxPixels), TileHeight: e.whole("tileheight", 0, maxPixels),
		Margin: e.whole("margin", 0, maxPixels), Spacing: e.whole("spacing", 0, maxPixels),
		FitGrid:    e.choice("tilerendersize", "tile", "grid") == "grid",
		KeepAspect: e.choice("fillmode", "stretch", "preserve-aspect-fit") != "stretch",
	}}
	var known bool
	if set.anchor, known = anchors[e.get("objectalignment")]; !known {
		e.fail("%.40q is not an objectalignment", e.get("objectalignment"))
	}
	if offset := e.child("tileoffset"); offset != nil {
		set.OffsetX, set.OffsetY = offset.whole("x", -maxPixels, maxPixels), offset.whole("y", -maxPixels, maxPixels)
	}
	if image := e.child("image"); image != nil {
		set.cut(e, r.readPicture(image))
		set.Transparent = image.colour("trans").opaque()
	}
	for tile := range e.all("tile") {
		set.Tiles = append(set.Tiles, r.readTile(tile))
	}
	slices.SortStableFunc(set.Tiles, func(a, b tiled.Tile) int { return cmp.Compare(a.ID, b.ID) })
	set.checkTiles(e)
	return set
}

// cut divides a picture into tiles. Like Tiled, it goes by the picture as it is now, rather than by the numbers of
// columns and tiles in the file, and asks for no margin on the right or below.
func (set *tileset) cut(e *element, picture Picture) {
	fit := func(pixels int, side string) int {
		return max(pixels-set.Margin+set.Spacing, 0) / (e.whole(side, 1, maxPixels) + set.Spacing)
	}
	set.Image, set.Columns = picture.Name, fit(picture.Width, "tilewidth")
	set.Count = min(set.Columns*fit(picture.Height, "tileheight"), int(tiled.NumberMask))
	if set.Count == 0 {
		e.fail("the picture, of %d by %d pixels, is too small for a tile of %d by %d", picture.Width, picture.Height, set.TileWidth, set.TileHeight)
	}
}

func (set *tileset) checkTiles(e *element) {
	for i, tile := range set.Tiles {
		if i > 0 && set.Tiles[i-1].ID == tile.ID {
			e.fail("this tileset describes its tile %d twice", tile.ID)
		}
		for _, frame := range tile.Frames {
			if set.Has(tile.ID) && !set.Has(frame.ID) {
				e.fail("the animation of tile %d shows tile %d, which this tileset does not have", tile.ID, frame.ID)
			}
		}
	}
}

func (r *Reader) readTile(e *element) tiled.Tile {
	tile := tiled.Tile{ID: uint32(e.whole("id", 0, int(tiled.NumberMask))), Class: e.class(), Properties: e.properties()}
	shapes := e.child("objectgroup")
	tile.Solid = saysSolid(tile.Properties) || shapes != nil && shapes.child("object") != nil
	if animation := e.child("animation"); animation != nil {
		for frame := range animation.all("frame") {
			id := uint32(frame.whole("tileid", 0, int(tiled.NumberMask)))
			tile.Frames = append(tile.Frames, tiled.Frame{ID: id, Milliseconds: frame.whole("duration", 0, 1e9)})
		}
	}
	if image := e.child("image"); image != nil {
		picture := r.readPicture(image)
		tile.Image, tile.X, tile.Y = picture.Name, e.whole("x", 0, maxPixels), e.whole("y", 0, maxPixels)
		tile.Width = cmp.Or(e.whole("width", 0, maxPixels), picture.Width)
		tile.Height = cmp.Or(e.whole("height", 0, maxPixels), picture.Height)
	}
	return tile
}

func (r *Reader) readPicture(e *element) (picture Picture) {
	if e.child("data") != nil {
		e.fail("this picture is embedded in the tileset; give it a file of its own")
	}
	file, ok := e.path("source")
	if !ok {
		return picture
	}
	target, err := r.resolve(file)
	if err == nil {
		picture, err = r.picture(target)
	}
	if err != nil {
		e.fail("its picture cannot be read: %w", err)
	} else if picture.Width == 0 {
		picture.Width, picture.Height = e.whole("width", 1, maxPixels), e.whole("height", 1, maxPixels)
	} else if max(picture.Width, picture.Height) > maxPixels {
		e.fail("%s is wider or higher than the limit of %d pixels", file, maxPixels)
	}
	e.doc.digest = fmt.Append(e.doc.digest, picture) // The picture's size decides which tile has which number.
	return picture
}
