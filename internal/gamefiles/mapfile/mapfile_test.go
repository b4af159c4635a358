package mapfile

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space/tiled"
)

// newReader returns a reader for which the only picture is art.png, of 56 by 24 pixels.
func newReader(fsys fs.FS) *Reader {
	return NewReader(fsys, func(file string) (string, error) { return file, nil }, func(file string) (Picture, error) {
		if path.Base(file) != "art.png" {
			return Picture{}, fmt.Errorf("%s: %w", file, fs.ErrNotExist)
		}
		return Picture{file, 56, 24}, nil
	})
}

func readText(text string) File {
	return newReader(testkit.FS(testkit.Files{
		"maps/m.tmx":   text,
		"maps/loop.tx": `<template><object template="loop.tx"/></template>`,
		"maps/bad.tsx": "<tileset>\n<tile id='x'/></tileset>",
	})).Read("maps/m.tmx")
}

// tmx returns a map of 2 by 2 tiles with the tiles 1 to 21, whose body begins on line 2.
func tmx(attributes, body string) string {
	return `<map ` + attributes + ` width="2" height="2" tilewidth="8" tileheight="8">` +
		`<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="art.png"/></tileset>` + "\n" + body + `</map>`
}

func csvLayer(cells string) string {
	return `<layer width="2" height="2"><data encoding="csv">` + cells + `</data></layer>`
}

func packedLayer(compression string, cells []tiled.Cell) string {
	var packed bytes.Buffer
	data := testkit.Must(binary.Append(nil, binary.LittleEndian, cells))
	var w io.WriteCloser
	switch compression {
	case "zlib":
		w = zlib.NewWriter(&packed)
	case "gzip":
		w = gzip.NewWriter(&packed)
	case "zstd":
		w = testkit.Must(zstd.NewWriter(&packed))
	}
	if w != nil {
		testkit.Must(w.Write(data))
		data = testkit.Must(&packed, w.Close()).Bytes()
	}
	return fmt.Sprintf(`<layer width="2" height="2"><data encoding="base64" compression="%s">`+"\n\t %s\n </data></layer>",
		compression, base64.StdEncoding.EncodeToString(data))
}

func TestBothFormsOfAMapGiveTheSameDescription(t *testing.T) {
	rock := &tiled.Tileset{
		Name: "rock", Image: "maps/art.png", Transparent: "#ff00ff", TileWidth: 16, TileHeight: 8, Columns: 3, Count: 6, Margin: 2, Spacing: 2,
		Tiles: []tiled.Tile{
			{ID: 1, Class: "Rock", Solid: true, Properties: tiled.Properties{"collides": true, "gold": 1.0}},
			{ID: 2, Solid: true, Frames: []tiled.Frame{{ID: 2, Milliseconds: 100}, {ID: 3, Milliseconds: 50}}},
		},
	}
	things := &tiled.Tileset{
		Name: "things", TileWidth: 56, TileHeight: 24,
		Tiles: []tiled.Tile{{ID: 4, Image: "maps/art.png", X: 2, Y: 3, Width: 32, Height: 16}},
	}
	want := tiled.Map{
		Width: 3, Height: 2, TileWidth: 16, TileHeight: 8, RenderOrder: "left-up", Background: "#10203080",
		Properties: tiled.Properties{"story": "One\nTwo"},
		Tilesets:   []tiled.NumberedTileset{{First: 1, Tileset: rock}, {First: 7, Tileset: things}},
		Layers: []tiled.Layer{
			{Name: "floor", Opacity: 1, Cells: []tiled.Cell{3 | tiled.FlipHorizontal, 4 | tiled.FlipDiagonal, 11, 1, 2, 0}},
			{Name: "inner", Opacity: 0.25, Cells: []tiled.Cell{0, 0, 0, 0, 0, 1}, Solid: true, Hidden: true, Tint: "#804000ff", OffsetX: 1, OffsetY: -0.5},
		},
		Objects: []tiled.Object{
			{
				Name: "door", Class: "Door", Shape: "rectangle", X: 2, Y: 1.5, Width: 2, Height: 1,
				Properties: tiled.Properties{"Health.max": 7.0, "open": true, "Shape": tiled.Properties{"color": "#112233"}},
			},
			{Shape: "ellipse", X: 0.5, Y: 1, Width: 1, Height: 2, Rotation: -90},
			{Shape: "point", X: 2, Y: 1},
			{Shape: "polygon", X: 2, Y: 1.5, Width: 2, Height: 1, Points: []tiled.Point{{X: 2, Y: 1}, {X: 3, Y: 1}, {X: 1, Y: 2}}},
			{Class: "Rock", Shape: "tile", X: 1.5, Y: 0.5, Width: 1, Height: 1, Cell: 2 | tiled.FlipHorizontal, Properties: rock.Tiles[0].Properties},
			{Shape: "tile", X: 1, Y: 0, Width: 2, Height: 2, Cell: 11},
			{
				Name: "chest", Class: "Chest", Shape: "tile", X: 2, Y: 1.5, Width: 2, Height: 1, Cell: 2,
				Properties: tiled.Properties{"collides": true, "gold": 9.0, "key": "iron"},
			},
		},
		Undrawn: []string{`the image layer "sky"`, `the parallax of the layer "things"`},
	}
	for i := range want.Objects {
		want.Objects[i].ID, want.Objects[i].Layer = i+1, "things"
	}
	for _, want.File = range []string{"maps/cave.tmx", "maps/cave.tmj"} {
		file := newReader(os.DirFS("testdata")).Read(want.File)
		testkit.NoError(t, file.Err)
		want.Digest = file.Digest
		testkit.DeepEqual(t, *file.Map, want)
	}
}

func TestEachCompressionIsReadButNeverUnpackedPastTheLayer(t *testing.T) {
	for _, compression := range []string{"", "zlib", "gzip", "zstd"} {
		file := readText(tmx("", packedLayer(compression, []tiled.Cell{1, 2 | hexagonalTurn, tiled.FlipVertical, 21})))
		testkit.NoError(t, file.Err)
		testkit.DeepEqual(t, file.Map.Layers[0].Cells, []tiled.Cell{0, 21, 1, 2})
		testkit.ErrorContains(t, readText(tmx("", packedLayer(compression, make([]tiled.Cell, 1e5)))).Err, "more than its 2 by 2 tiles")
		testkit.ErrorContains(t, readText(tmx("", packedLayer(compression, make([]tiled.Cell, 3)))).Err, "holds 3 tiles")
	}
}

func TestAnInfiniteMapIsCutToItsChunks(t *testing.T) {
	for _, text := range []string{
		tmx(`infinite="1"`, `<layer><data encoding="csv"><chunk x="-2" y="-1" width="2" height="1">1,2</chunk>
			<chunk x="0" y="0" width="1" height="1">3</chunk></data></layer><objectgroup><object x="4" y="4"/></objectgroup>`),
		`{"infinite": true, "tilewidth": 8, "tileheight": 8, "tilesets": [{"firstgid": 1, "tilewidth": 8, "tileheight": 8, "image": "art.png"}],
			"layers": [{"type": "tilelayer", "chunks": [{"x": -2, "y": -1, "width": 2, "height": 1, "data": [1, 2]},
			{"x": 0, "y": 0, "width": 1, "height": 1, "data": [3]}]}, {"type": "objectgroup", "objects": [{"x": 4, "y": 4}]}]}`,
	} {
		file := readText(text)
		testkit.NoError(t, file.Err)
		m := file.Map
		testkit.DeepEqual(t, m.Layers[0].Cells, []tiled.Cell{0, 0, 3, 1, 2, 0})
		testkit.Equal(t, fmt.Sprint(m.Width, m.Height, m.Objects[0].X, m.Objects[0].Y), "3 2 2.5 0.5")
	}
}

func TestListsAreReadInBothForms(t *testing.T) {
	for _, text := range []string{
		tmx("", `<properties><property name="a" type="list"><item type="int" value="1"/><item type="list"><item value="x"/></item></property></properties>`),
		`{"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "properties": [{"name": "a", "type": "list",
			"value": [{"type": "int", "value": 1}, {"type": "list", "value": [{"type": "string", "value": "x"}]}]}]}`,
	} {
		file := readText(text)
		testkit.NoError(t, file.Err)
		testkit.DeepEqual(t, file.Map.Properties, tiled.Properties{"a": []any{1.0, []any{"x"}}})
	}
}

func TestAMistakeNamesItsFileLineAndCause(t *testing.T) {
	tileset := func(source string) string { return tmx("", `<tileset firstgid="30" source="`+source+`"/>`) }
	chunks := func(second string) string {
		return tmx(`infinite="1"`, `<layer><data><chunk width="1" height="1">1</chunk><chunk `+second+` width="1" height="1">1</chunk></data></layer>`)
	}
	huge := func(layers int) string {
		return `<map width="4096" height="4096" tilewidth="8" tileheight="8">` + strings.Repeat(csvLayer("0,0,0,0"), layers) + `</map>`
	}
	for _, c := range [][2]string{
		{"", "1: the file is empty"},
		{"<html/>", "1: this is not a map"},
		{`{"type": "tileset"}`, "1: this is not a map"},
		{"{\n\n\"width\": }", "3: this is not valid JSON"},
		{"{\n\"properties\": {\"solid\": true}}", "2: this is the JSON of Tiled before version 1.2"},
		{"<map>\n<layer></map>", "2: this is not valid XML"},
		{"<map/>", "1: this map has no tilewidth"},
		{tmx(`orientation="isometric"`, ""), `1: this map is "isometric"`},
		{tmx(`orientation="staggered"`, ""), `1: this map is "staggered"`},
		{tmx(`orientation="hexagonal"`, ""), `1: this map is "hexagonal"`},
		{tmx("", csvLayer("1,1,1,22")), "2: the tile in column 1 and row 1 has the number 22"},
		{tmx("", csvLayer("1,1,1,-1")), `2: the layer's data is broken: "-1"`},
		{tmx("", csvLayer("1,1,1,1,1")), "2: the layer's data holds more"},
		{tmx("", packedLayer("lzma", nil)), `2: the layer's data is broken: the compression "lzma"`},
		{tmx("", `<layer width="99999" height="99999"><data/></layer>`), "2: this layer reaches outside the map"},
		{tmx("", `<objectgroup><object x="NaN"/></objectgroup>`), `2: the x of this object is "NaN"`},
		{tmx("", `<objectgroup><object gid="22"/></objectgroup>`), "2: this object shows the tile number 22"},
		{tmx("", `<objectgroup><object template="loop.tx"/></objectgroup>`), "2: its template cannot be read: maps/loop.tx:1: a template cannot be made from a template"},
		{tmx("", `<properties><property name="a" type="float" value="inf"/></properties>`), `2: the property "a" is "inf"`},
		{tmx("", `<tileset firstgid="30"><image source="gone.png"/></tileset>`), "2: its picture cannot be read: maps/gone.png: file does not exist"},
		{tileset("gone.tsx"), "2: its tileset cannot be read: maps/gone.tsx: file does not exist"},
		{tileset("bad.tsx"), `2: its tileset cannot be read: maps/bad.tsx:2: the id of this tile is "x"`},
		{tileset("m.tmx"), "2: its tileset cannot be read: maps/m.tmx:1: this is not a tileset"},
		{tileset("../../a.tsx"), `2: "../../a.tsx" is outside the game's folder`},
		{tileset(`..\..\a.tsx`), `2: "..\\..\\a.tsx" is outside`},
		{tileset("/a.tsx"), `2: "/a.tsx" is outside`},
		{tileset("C:/a.tsx"), `2: "C:/a.tsx" is outside`},
		{chunks(""), "2: the chunks of this layer overlap"},
		{chunks(`x="-1000000000"`), "1: the map is 1000000001 by 1 tiles, and the limit is 4096"},
		{huge(2), "1: 2 layers of 4096 by 4096 tiles are more than the limit"},
		{huge(64), "1: the map has 64 tile layers"},
		{tmx("", strings.Repeat("<group>", 200)), "2: nested deeper than the limit"},
		{strings.Repeat("[", 200) + strings.Repeat("]", 200), "1: nested deeper than the limit"},
	} {
		testkit.ErrorContains(t, readText(c[0]).Err, "maps/m.tmx:"+c[1])
	}
}

func TestTheLimitsOfAGameHoldOverAllItsMaps(t *testing.T) {
	text := tmx("", csvLayer("1,1,1,1")+"<objectgroup><object/></objectgroup>")
	for want, leaveRoomForOne := range map[string]func(*Reader){
		"256 MiB":         func(r *Reader) { r.bytes = maxGameBytes - len(text) },
		"67108864 tiles":  func(r *Reader) { r.cells = maxGameCells - 4 },
		"4000000 objects": func(r *Reader) { r.values = maxGameValues - 1 },
	} {
		r := newReader(testkit.FS(testkit.Files{"a.tmx": text, "b.tmx": text}))
		leaveRoomForOne(r)
		testkit.NoError(t, r.Read("a.tmx").Err)
		testkit.ErrorContains(t, r.Read("b.tmx").Err, "together", want)
	}
}

func TestSinCosAgreesWithPackageMath(t *testing.T) {
	for degrees := -725.0; degrees < 725; degrees += 2.5 {
		sin, cos := sinCos(degrees)
		if wantSin, wantCos := math.Sincos(degrees * math.Pi / 180); math.Hypot(sin-wantSin, cos-wantCos) > 1e-14 {
			t.Fatalf("%v degrees give %v and %v, want %v and %v", degrees, sin, cos, wantSin, wantCos)
		}
	}
}

func FuzzAMapIsWholeOrAnError(f *testing.F) {
	files := testkit.Files{}
	for _, name := range []string{"cave.tmx", "cave.tmj", "rock.tsx", "rock.tsj", "parts/chest.tx", "parts/chest.tj"} {
		files[name] = string(testkit.Must(os.ReadFile("testdata/maps/" + name)))
		f.Add(files[name])
	}
	f.Add(tmx(`infinite="1"`, packedLayer("zstd", []tiled.Cell{1, 2, 3, 4})))
	f.Fuzz(func(t *testing.T, text string) {
		files["m.tmx"] = text
		r := newReader(testkit.FS(files))
		r.cells = maxGameCells - 1e4 // Small maps keep the search quick.
		file := r.Read("m.tmx")
		if file.Err != nil {
			testkit.ErrorContains(t, file.Err, "m.tmx:")
			return
		}
		for _, layer := range file.Map.Layers {
			testkit.Equal(t, len(layer.Cells), file.Map.Width*file.Map.Height)
			for _, cell := range layer.Cells {
				set, _ := file.Map.Tile(cell)
				testkit.Equal(t, set != nil, cell != 0)
			}
		}
		for _, o := range file.Map.Objects {
			testkit.Equal(t, math.Abs(o.X+o.Y+o.Width+o.Height) <= math.MaxFloat64, true)
		}
	})
}
