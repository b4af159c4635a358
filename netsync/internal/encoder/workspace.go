package encoder

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// A workspace holds the buffers for encoding one feed at a time, so that a steady
// tick allocates nothing.
type workspace struct {
	delta.Writer
	packer wire.Packer
	body   []byte

	dirty      bitset       // the indexes whose membership is in question
	candidates []ecs.Entity // the entities with those indexes
	members    []member     // those of them that belong in the feed, in order of index
	wanted     [][]*member  // by channel: those of them that belong in it
	joiners    []joiner

	suspects, leaving, changed, column []uint32
	edited                             [][]uint32 // by a channel's series: the slots to write
	cells                              []delta.Cell
	baselines                          []*delta.Baseline
	sequence                           delta.Sequence
	edit                               delta.Edit
}

func (w *workspace) cellBuffer(n int) []delta.Cell {
	w.cells = slices.Grow(w.cells[:0], n)[:n]
	return w.cells
}

// finishBlock appends what has been written as a section's block. lz4 gains
// nothing on packed steps, so it is tried only on text and on new entities.
func (w *workspace) finishBlock(dst []byte, hasEntrants bool) []byte {
	compress := hasEntrants || w.HasText()
	w.body = w.Finish(w.body[:0])
	return w.packer.AppendBlock(dst, w.body, compress)
}
