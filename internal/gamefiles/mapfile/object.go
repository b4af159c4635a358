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

func (r *mapReader) readObjects() {
	firsts := map[*tileset]uint32{}
	for _, set := range r.palette {
		firsts[set.tileset] = set.first
	}
	for _, l := range r.objectLayers {
		for e := range l.all("object") {
			o := r.readObject(e)
			if r.values += countValues(o.properties) + len(o.corners); r.values > maxGameValues {
				e.fail("the game's maps together have more than the limit of %d objects, properties and corners", maxGameValues)
			} else if len(r.m.Objects) == maxObjects {
				e.fail("the map has more than the limit of %d objects", maxObjects)
			}
			placed := r.place(o, e, l)
			if first, found := firsts[o.tileset]; found {
				placed.Cell = (first + o.tile) | o.flips
			}
			r.m.Objects = append(r.m.Objects, placed)
		}
	}
}

func (r *mapReader) readObject(e *element) (o object) {
	if e.get("template") != "" {
		o, _ = follow(r.Reader, e, "template", r.templates, template, r.readTemplate)
	}
	if o = o.with(e, r.palette); o.tileset != nil {
		return o.withTile()
	}
	return o
}

// place puts an object on the map, at the position that its element gives.
func (r *mapReader) place(o object, e *element, l layer) tiled.Object {
	tileWidth, tileHeight := float64(r.m.TileWidth), float64(r.m.TileHeight)
	x, y := e.distance("x", 0)+l.offset.X, e.distance("y", 0)+l.offset.Y
	sin, cos := sinCos(o.rotation)
	onMap := func(p tiled.Point) tiled.Point {
		return tiled.Point{
			X: (x+float64(p.X*cos)-float64(p.Y*sin))/tileWidth - float64(r.bounds.Min.X),
			Y: float64(r.bounds.Max.Y) - (y+float64(p.X*sin)+float64(p.Y*cos))/tileHeight,
		}
	}
	corner, width, height := o.box()
	centre := onMap(tiled.Point{X: corner.X + float64(width/2), Y: corner.Y + float64(height/2)})
	placed := tiled.Object{
		ID: e.whole("id", 0, math.MaxInt32), Name: o.name, Class: o.class, Layer: l.get("name"), Shape: cmp.Or(o.shape, "rectangle"),
		X: centre.X, Y: centre.Y, Width: math.Abs(width) / tileWidth, Height: math.Abs(height) / tileHeight, Rotation: 0 - o.rotation,
		Hidden: o.hidden || l.hidden, Properties: o.properties,
	}
	for _, c := range o.corners {
		placed.Points = append(placed.Points, onMap(c))
	}
	return placed
}

// sinCos takes an angle in degrees. Unlike math.Sincos it gives the same bits on every processor, and is exact for
// right angles.
func sinCos(degrees float64) (sin, cos float64) {
	quarters := math.Round(degrees / 90)
	x := float64((degrees - float64(quarters*90)) * (math.Pi / 180))
	sin, cos = 1, 1
	for n := 18.0; n > 0; n -= 2 { // These are the Taylor series, summed from their last terms.
		sin, cos = 1-x*x*sin/(n*(n+1)), 1-x*x*cos/(n*(n-1))
	}
	sin *= x
	for range int(quarters) & 3 {
		sin, cos = cos, -sin
	}
	return sin, cos
}
