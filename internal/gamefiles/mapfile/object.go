package mapfile

import (
	"cmp"
	"math"
	"strings"

	"github.com/tickwire/tickwire/space/tiled"
)

// An object is what a template says, or an object together with its template. It is in the file's terms:
// pixels, with y down, and degrees clockwise.
type object struct {
	name, class, shape      string
	width, height, rotation float64
	hidden                  bool
	corners                 []tiled.Point // from the object's position
	properties              tiled.Properties

	tileset *tileset // nil unless the object shows a tile
	tile    uint32
	flips   tiled.Cell
}

func (r *Reader) readTemplate(root *element) object {
	p, e := r.readPalette(root), root.child("object")
	if e == nil {
		root.fail("this template has no object")
		return object{}
	}
	if e.get("template") != "" {
		e.fail("a template cannot be made from a template, and this one names %.200q", e.get("template"))
	}
	return object{}.with(e, p)
}

// with returns the object with what an element says in place of its own values.
func (o object) with(e *element, p palette) object {
	if name, found := e.lookup("name"); found {
		o.name = name
	}
	o.class, o.hidden = cmp.Or(e.class(), o.class), !e.flag("visible", !o.hidden)
	o.width, o.height, o.rotation = e.distance("width", o.width), e.distance("height", o.height), e.distance("rotation", o.rotation)
	o.properties = inherit(e.properties(), o.properties)
	if shape := e.child("ellipse", "capsule", "point", "polygon", "polyline", "text"); shape != nil {
		o.shape, o.corners = shape.name, shape.corners()
	}
	if cell := tiled.Cell(e.number("gid", 0, 0, math.MaxUint32)); cell != 0 {
		o.shape, o.flips = "tile", cell&^tiled.NumberMask&^hexagonalTurn
		if o.tileset, o.tile = p.find(cell); o.tileset == nil {
			e.fail("this object shows the tile number %d, which is in none of the file's tilesets", cell&tiled.NumberMask)
		}
	}
	return o
}

// corners returns those of a polygon or polyline. XML has them in an attribute, and JSON as children.
func (e *element) corners() (corners []tiled.Point) {
	for pair := range strings.FieldsSeq(e.get("points")) {
		if x, y, _ := strings.Cut(pair, ","); e.doc.err == nil {
			corner := e.add("corner", e.line)
			corner.set("x", x)
			corner.set("y", y)
		}
	}
	for corner := range e.all("corner") {
		corners = append(corners, tiled.Point{X: corner.distance("x", 0), Y: corner.distance("y", 0)})
	}
	return corners
}

// withTile returns a tile object with the class, properties and size of its tile, where it has none of its own.
func (o object) withTile() object {
	width, height := o.tileSize()
	o.width, o.height = cmp.Or(o.width, width), cmp.Or(o.height, height)
	if tile := o.tileset.Tile(o.tile); tile != nil {
		o.class, o.properties = cmp.Or(o.class, tile.Class), inherit(o.properties, tile.Properties)
	}
	return o
}

func (o object) tileSize() (width, height float64) {
	if tile := o.tileset.Tile(o.tile); tile != nil && tile.Image != "" {
		return float64(tile.Width), float64(tile.Height)
	}
	return float64(max(o.tileset.TileWidth, 1)), float64(max(o.tileset.TileHeight, 1))
}

// box returns the rectangle around the object before it is rotated. Its corner counts from the object's position.
func (o object) box() (corner tiled.Point, width, height float64) {
	if set := o.tileset; set != nil {
		tileWidth, tileHeight := o.tileSize()
		corner.X = float64(o.width * (float64(set.OffsetX)/tileWidth - set.anchor.X))
		corner.Y = float64(o.height * (float64(set.OffsetY)/tileHeight - set.anchor.Y))
	} else if len(o.corners) > 0 {
		low, high := o.corners[0], o.corners[0]
		for _, c := range o.corners {
			low, high = tiled.Point{X: min(low.X, c.X), Y: min(low.Y, c.Y)}, tiled.Point{X: max(high.X, c.X), Y: max(high.Y, c.Y)}
		}
		return low, high.X - low.X, high.Y - low.Y
	}
	return corner, o.width, o.height
}
