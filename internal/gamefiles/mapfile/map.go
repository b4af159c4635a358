package mapfile

import (
	"cmp"
	"fmt"
	"image"

	"github.com/tickwire/tickwire/space/tiled"
)

// A layer is a layer of any kind, with what it inherits from its groups.
type layer struct {
	*element
	properties    tiled.Properties
	hidden, solid bool
	opacity       float64
	tint          colour
	offset        tiled.Point // in pixels, with y down
}

// A mapReader reads one map.
type mapReader struct {
	*Reader
	m       *tiled.Map
	palette palette
	bounds  image.Rectangle // the map's tiles in the file's coordinates, where y is down

	tileLayers, objectLayers []layer
}

func (r *Reader) readMap(e *element) *tiled.Map {
	if orientation := cmp.Or(e.get("orientation"), "orthogonal"); orientation != "orthogonal" {
		e.fail("this map is %.40q, and only orthogonal maps can be loaded", orientation)
	}
	m := &tiled.Map{
		File:      e.doc.name,
		TileWidth: e.whole("tilewidth", 1, maxPixels), TileHeight: e.whole("tileheight", 1, maxPixels),
		RenderOrder: e.choice("renderorder", "right-down", "right-up", "left-down", "left-up"),
		Background:  e.colour("backgroundcolor").css(),
		Properties:  e.properties(),
	}
	mr := mapReader{Reader: r, m: m, palette: r.readPalette(e)}
	for _, set := range mr.palette {
		m.Tilesets = append(m.Tilesets, tiled.NumberedTileset{First: set.first, Tileset: &set.Tileset})
	}
	mr.flatten(layer{element: e, opacity: 1})
	mr.readTileLayers(e)
	mr.readObjects()
	return m
}

// flatten collects the layers of a group, and of the groups in it.
func (r *mapReader) flatten(group layer) {
	for e := range group.all("layer", "objectgroup", "imagelayer", "group") {
		l := layer{
			element: e, properties: e.properties(),
			hidden:  !e.flag("visible", true) || group.hidden,
			opacity: group.opacity * e.number("opacity", 1, 0, 1),
			tint:    group.tint.times(e.colour("tintcolor")),
			offset:  tiled.Point{X: group.offset.X + e.distance("offsetx", 0), Y: group.offset.Y + e.distance("offsety", 0)},
		}
		l.solid = group.solid || saysSolid(l.properties) || tiled.IsSolidName(e.get("name"))
		r.noteUndrawn(l)
		switch e.name {
		case "layer":
			r.tileLayers = append(r.tileLayers, l)
		case "objectgroup":
			r.objectLayers = append(r.objectLayers, l)
		case "group":
			r.flatten(l)
		}
	}
}

func (r *mapReader) noteUndrawn(l layer) {
	note := func(applies bool, what string) {
		if applies && !l.hidden {
			r.m.Undrawn = append(r.m.Undrawn, fmt.Sprintf("%s %.60q", what, l.get("name")))
		}
	}
	note(l.name == "imagelayer", "the image layer")
	if l.name != "imagelayer" {
		note(l.distance("parallaxx", 1) != 1 || l.distance("parallaxy", 1) != 1, "the parallax of the layer")
		note(cmp.Or(l.get("mode"), "normal") != "normal", "the blend mode of the layer")
	}
}

// readTileLayers works out the map's size and checks it, and only then unpacks the layers.
func (r *mapReader) readTileLayers(e *element) {
	infinite := e.flag("infinite", false)
	patches := make([][]patch, len(r.tileLayers))
	for i, l := range r.tileLayers {
		patches[i] = patchesOf(l.element, infinite)
		for _, p := range patches[i] {
			r.bounds = r.bounds.Union(p.area)
		}
	}
	if !infinite || r.bounds.Empty() {
		r.bounds = image.Rect(0, 0, e.whole("width", 1, maxDistance), e.whole("height", 1, maxDistance))
	}
	r.m.Width, r.m.Height = r.bounds.Dx(), r.bounds.Dy()
	r.checkSize(e)
	for i, l := range r.tileLayers {
		if e.doc.err != nil {
			return
		}
		r.m.Layers = append(r.m.Layers, tiled.Layer{
			Name: l.get("name"), Cells: r.paste(patches[i]), Properties: l.properties,
			Solid: l.solid, Hidden: l.hidden, Opacity: l.opacity, Tint: l.tint.css(),
			OffsetX: l.offset.X / float64(r.m.TileWidth), OffsetY: (0 - l.offset.Y) / float64(r.m.TileHeight),
		})
	}
}

func (r *mapReader) checkSize(e *element) {
	width, height, layers := r.m.Width, r.m.Height, len(r.tileLayers)
	switch cells := width * height * layers; {
	case width > maxSide || height > maxSide:
		e.fail("the map is %d by %d tiles, and the limit is %d on each side", width, height, maxSide)
	case layers > maxLayers:
		e.fail("the map has %d tile layers, and the limit is %d", layers, maxLayers)
	case cells > maxMapCells:
		e.fail("%d layers of %d by %d tiles are more than the limit of %d tiles in a map", layers, width, height, maxMapCells)
	case r.cells+cells > maxGameCells:
		e.fail("the layers of the game's maps together have more than the limit of %d tiles", maxGameCells)
	case e.doc.err == nil:
		r.cells += cells
	}
}

// paste returns the cells of a layer that is made of some patches.
func (r *mapReader) paste(patches []patch) []tiled.Cell {
	cells := make([]tiled.Cell, r.m.Width*r.m.Height)
	unfilled := len(cells)
	for _, p := range patches {
		if unfilled -= p.area.Dx() * p.area.Dy(); !p.area.In(r.bounds) {
			p.fail("this layer reaches outside the map, which is %d by %d tiles", r.m.Width, r.m.Height)
		} else if unfilled < 0 {
			p.fail("the chunks of this layer overlap")
		}
		if p.doc.err != nil {
			break
		}
		for i, cell := range p.cells() {
			if cell&tiled.NumberMask == 0 {
				continue
			}
			x, y := p.area.Min.X+i%p.area.Dx(), p.area.Min.Y+i/p.area.Dx()
			if set, _ := r.palette.find(cell); set == nil {
				p.fail("the tile in column %d and row %d has the number %d, which is in none of the map's tilesets", x, y, cell&tiled.NumberMask)
				break
			}
			cells[(r.bounds.Max.Y-1-y)*r.m.Width+x-r.bounds.Min.X] = cell &^ hexagonalTurn
		}
	}
	return cells
}
