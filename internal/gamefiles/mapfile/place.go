package mapfile

import (
	"cmp"
	"math"

	"github.com/tickwire/tickwire/space/tiled"
)

// readObjects adds the objects of all object layers to the map, whose bounds must be known.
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
	numberObjects(r.m.Objects)
}

// numberObjects gives the objects of old files their IDs, as Tiled does when it opens such a file.
func numberObjects(objects []tiled.Object) {
	last := 0
	for _, o := range objects {
		last = max(last, o.ID)
	}
	for i := range objects {
		if objects[i].ID == 0 {
			last++
			objects[i].ID = last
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
