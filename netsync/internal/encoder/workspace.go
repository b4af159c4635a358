package encoder

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// A workspace holds the buffers with which one thread encodes one feed at a time, so that a steady
// tick allocates nothing.
type workspace struct {
	delta.Writer
	packer wire.Packer
	body   []byte

	// What the thread has found, until the encoder gathers it.
	advanced []bitset // by channel: the indexes whose lanes have
	secrets  []secret

	touched []ecs.Entity // for a viewer's own feed
	blocks  []byte       // those of viewers' own feeds, for the whole tick

	dirty      bitset       // the indexes whose membership is in question
	candidates []ecs.Entity // the entities with those indexes
	members    []member     // those of them that belong in the feed, in order of index
	wanted     [][]*member  // by channel: those of them that belong in it
	joiners    []joiner

	suspects, doubtful       []uint32 // the slots of dirty indexes, in the roster and in a group
	leaving, changed, column []uint32
	unveiled                 []uint32   // the places in a block of changed slots of those that were veiled
	edited                   [][]uint32 // by a channel's series: the slots to write
	cells                    []delta.Cell
	baselines                []*delta.Baseline
	sequence                 delta.Sequence
	edit                     delta.Edit

	indexes  [delta.BlockSize]uint32
	spans    [delta.BlockSize]delta.Span
	rowSpans [ecs.BlockRows]rowSpan

	crowded bool // the buffers have grown for more than manyEntrants
	busy    bool // this tick has had as many
}

// manyEntrants is how many entities a section can seat without leaving buffers
// that are worth giving back.
const manyEntrants = 4096

// endTick gives back the buffers that a large spawn or a snapshot has blown up,
// after the first tick that has no such thing.
func (w *workspace) endTick() {
	w.blocks, w.secrets = scratch.Reset(w.blocks), w.secrets[:0]
	if w.crowded && !w.busy {
		*w = workspace{wanted: make([][]*member, len(w.wanted)), advanced: w.advanced}
	}
	w.crowded, w.busy = w.busy, false
}

func (w *workspace) cellBuffer(n int) []delta.Cell {
	w.cells = slices.Grow(w.cells[:0], n)[:n]
	return w.cells
}

// finishBlock appends what has been written as a section's block. lz4 gains
// nothing on packed steps, so it is tried only on text and where much is new.
func (w *workspace) finishBlock(dst []byte, muchIsNew bool) []byte {
	compress := muchIsNew || w.HasText()
	w.body = w.Finish(w.body[:0])
	return w.packer.AppendBlock(dst, w.body, compress)
}
