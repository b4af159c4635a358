package space

// Walls says which tiles are solid, in one bit each. The zero value has no solid tile.
type Walls struct {
	width, height int
	stride        int // the words in a row
	words         []uint64
	version       uint64
}

// Size returns the width and the height in tiles.
func (w *Walls) Size() (width, height int) { return w.width, w.height }

// Version changes whenever the size does, or a tile becomes solid or open.
func (w *Walls) Version() uint64 { return w.version }

// Solid reports whether a tile is solid. No tile outside the map is.
func (w *Walls) Solid(x, y int) bool {
	return uint(x) < uint(w.width) && uint(y) < uint(w.height) && w.words[y*w.stride+x>>6]>>(x&63)&1 != 0
}

// Row returns a row of the map, with tile x in bit x%64 of word x/64. Do not change it.
func (w *Walls) Row(y int) []uint64 { return w.words[y*w.stride:][:w.stride] }

// reset gives the walls a size, and makes every tile open.
func (w *Walls) reset(width, height int) {
	stride := (width + 63) / 64
	*w = Walls{width: width, height: height, stride: stride, words: make([]uint64, stride*height), version: w.version + 1}
}

// set changes a tile that is inside the map.
func (w *Walls) set(x, y int, solid bool) {
	if w.Solid(x, y) != solid {
		w.words[y*w.stride+x>>6] ^= 1 << (x & 63)
		w.version++
	}
}

// setRow replaces 32 tiles of a row, starting at an x that is a multiple of 32. Tiles outside the map are ignored.
func (w *Walls) setRow(x, y int, bits uint32) {
	if x >= w.width || y >= w.height {
		return
	}
	bits &= 1<<min(w.width-x, 32) - 1
	word := &w.words[y*w.stride+x>>6]
	if flipped := uint32(*word>>(x&32)) ^ bits; flipped != 0 {
		*word ^= uint64(flipped) << (x & 32)
		w.version++
	}
}
