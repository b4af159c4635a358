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

	// The thread's findings wait here until the encoder gathers them.
	advanced  []bitset // by channel: the indexes whose lanes have advanced
	secrets   []secret
	unsettled []ecs.Entity // the objects whose need of exact values may have changed

	touched []ecs.Entity // the entities that may have entered or left a personal feed
	blocks  []byte       // the blocks of personal feeds, kept for the whole tick

	dirty      bitset       // the indexes whose membership is in question
	candidates []ecs.Entity // the entities with those indexes
	members    []member     // the candidates that belong in the feed, in order of index
	hashed     []uint32     // a hash table of the members by index; an entry is a position in members plus 1, or 0
	wanted     [][]*member  // by channel: the members that belong in the channel
	joiners    []joiner

	suspects, groupSuspects  []uint32 // the slots of dirty indexes, in the roster and in a group
	leaving, changed, column []uint32
	wasStepless              []uint32   // the positions of the stepless slots within a block of changed slots
	edited                   [][]uint32 // by a channel's series: the slots to write
	cells                    []delta.Cell
	baselines                []*delta.Baseline
	sequence                 delta.Sequence
	edit                     delta.Edit

	indexes  [delta.BlockSize]uint32
	spans    [delta.BlockSize]delta.Span
	rowSpans [ecs.BlockRows]rowSpan

	crowded bool // The buffers have grown to hold more than manyEntrants entities.
	busy    bool // A section of this tick has added more than manyEntrants entities.
}

// manyEntrants is how many entities a section may add before its buffers are large enough to be
// worth freeing afterwards.
const manyEntrants = 4096

// endTick frees the buffers that a large spawn or a snapshot has enlarged, after the first tick that
// has neither.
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
