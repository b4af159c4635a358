package encoder

import (
	"math/bits"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// A rowSpan is a span whose entities are in consecutive rows of a block.
type rowSpan struct {
	delta.Span
	row int // the first row, counted from the start of the block
}

// listIndexes returns the entity index of each of a block's rows, up to the last changed one.
func (w *workspace) listIndexes(b ecs.Block) []uint32 {
	return w.indexesOf(b.Table.Entities()[b.First:][:bits.Len64(b.Changed)])
}

// indexesOf returns the indexes of at most delta.BlockSize entities.
func (w *workspace) indexesOf(entities []ecs.Entity) []uint32 {
	indexes := w.indexes[:len(entities)]
	for i := indexesInVectors(indexes, entities); i < len(entities); i++ {
		indexes[i] = entities[i].Index()
	}
	return indexes
}

// tooShort reports whether n spans, which hold covered indexes in all, are so short that processing the indexes
// one by one is faster. That happens once many entities have spawned and despawned.
func tooShort(n, covered int) bool { return n > 2+covered/8 }

// listSpans divides the rows whose bit is set into spans. It returns nil if the spans are too short to save time.
func (w *workspace) listSpans(indexes []uint32, rows uint64) []rowSpan {
	spans, covered := w.rowSpans[:0], 0
	for rows != 0 {
		row := bits.TrailingZeros64(rows)
		span := delta.LeadingSpan(indexes[row:][:bits.TrailingZeros64(^(rows >> row))])
		spans, rows = append(spans, rowSpan{span, row}), rows&^((1<<span.Len-1)<<row)
		if covered += int(span.Len); tooShort(len(spans), covered) {
			return nil
		}
	}
	return spans
}

// indexesOfSlots returns the entity indexes in some of a group's slots, of which there are at most
// delta.BlockSize.
func (w *workspace) indexesOfSlots(g *group, slots []uint32) []uint32 {
	first, last := int(slots[0]), int(slots[len(slots)-1])
	indexes := g.slots[first : last+1]
	if len(indexes) != len(slots) {
		indexes = w.indexes[:len(slots)]
		for i, slot := range slots {
			indexes[i] = g.slots[slot]
		}
	}
	return indexes
}

// spansOf divides at most delta.BlockSize indexes into spans. It returns nil if the spans are too short to save time.
func (w *workspace) spansOf(indexes []uint32) []delta.Span {
	spans := w.spans[:0]
	for covered := 0; covered < len(indexes); {
		span := delta.LeadingSpan(indexes[covered:])
		spans, covered = append(spans, span), covered+int(span.Len)
		if tooShort(len(spans), covered) {
			return nil
		}
	}
	return spans
}
