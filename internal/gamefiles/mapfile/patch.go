package mapfile

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"strconv"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/tickwire/tickwire/space/tiled"
)

// hexagonalTurn is a flag that means nothing on an orthogonal map, but may be left over in one.
const hexagonalTurn tiled.Cell = 1 << 28

// A patch is a rectangle of cells that is still packed: a whole layer, or a chunk of an infinite map's layer.
type patch struct {
	*element          // holds the text
	data     *element // says how the text is encoded
	area     image.Rectangle
}

func patchesOf(layer *element, infinite bool) (patches []patch) {
	data := layer.child("data")
	if data == nil {
		layer.fail("this layer has no data")
		return nil
	}
	for chunk := range data.all("chunk") {
		patches = append(patches, patch{chunk, data, chunk.area()})
	}
	if patches == nil && (!infinite || len(bytes.TrimSpace(data.text)) > 0) {
		patches = append(patches, patch{data, data, layer.area()})
	}
	return patches
}

func (e *element) area() image.Rectangle {
	x, y := e.whole("x", -maxDistance, maxDistance), e.whole("y", -maxDistance, maxDistance)
	return image.Rect(x, y, x+e.whole("width", 1, maxDistance), y+e.whole("height", 1, maxDistance))
}

// cells unpacks the patch, row by row from the top. It returns nil after a mistake.
func (p patch) cells() []tiled.Cell {
	cells := make([]tiled.Cell, p.area.Dx()*p.area.Dy())
	var count int
	var err error
	if p.data.choice("encoding", "csv", "base64") == "csv" {
		count, err = decodeCSV(cells, p.text)
	} else {
		count, err = decodeBase64(cells, p.text, p.data.get("compression"))
	}
	switch {
	case err != nil:
		p.fail("the layer's data is broken: %w", err)
	case count > len(cells):
		p.fail("the layer's data holds more than its %d by %d tiles", p.area.Dx(), p.area.Dy())
	case count < len(cells):
		p.fail("the layer's data holds %d tiles, instead of %d by %d", count, p.area.Dx(), p.area.Dy())
	default:
		return cells
	}
	return nil
}

// decodeCSV fills cells, and returns how many the text holds. It stops counting at one too many.
func decodeCSV(cells []tiled.Cell, text []byte) (count int, err error) {
	for text = bytes.TrimSpace(text); len(text) > 0; count++ {
		if count == len(cells) {
			return count + 1, nil
		}
		var field []byte
		field, text, _ = bytes.Cut(text, []byte{','})
		field = bytes.TrimSpace(field)
		cell, err := strconv.ParseUint(string(field), 10, 32)
		if err != nil {
			return 0, fmt.Errorf("%.20q is not the number of a tile", field)
		}
		cells[count] = tiled.Cell(cell)
	}
	return count, nil
}

// decodeBase64 is like decodeCSV.
func decodeBase64(cells []tiled.Cell, text []byte, compression string) (count int, err error) {
	const cellBytes = 4
	data, err := base64.StdEncoding.AppendDecode(nil, bytes.Map(dropSpace, text))
	if err == nil {
		data, err = decompress(data, compression, cellBytes*(len(cells)+1))
	}
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) || len(data) > cellBytes*len(cells) {
		return len(cells) + 1, nil
	}
	for i := range len(data) / cellBytes {
		cells[i] = binary.LittleEndian.Uint32(data[i*cellBytes:])
	}
	return len(data) / cellBytes, err
}

func dropSpace(r rune) rune {
	if r == ' ' || r == '\t' {
		return -1
	}
	return r
}

// zstdDecoder never writes past the capacity of the slice that it is given.
var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true))
})

// decompress unpacks no more than limit bytes.
func decompress(data []byte, compression string, limit int) (_ []byte, err error) {
	var reader io.Reader
	switch compression {
	case "":
		return data, nil
	case "zlib":
		reader, err = zlib.NewReader(bytes.NewReader(data))
	case "gzip":
		reader, err = gzip.NewReader(bytes.NewReader(data))
	case "zstd":
		decoder, err := zstdDecoder()
		if err != nil {
			return nil, err
		}
		return decoder.DecodeAll(data, make([]byte, 0, limit))
	default:
		err = fmt.Errorf("the compression %.40q is not zlib, gzip or zstd", compression)
	}
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(reader, int64(limit)))
}
