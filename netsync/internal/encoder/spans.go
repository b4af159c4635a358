package encoder

import (
	"math/bits"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// A rowSpan is a span whose entities are in consecutive rows of a block.
type rowSpan struct {
	delta.Span
	row int // the first, within the block
}

// listIndexes returns the entity index of each of a block's rows, up to the last changed one.
func (w *workspace) listIndexes(b ecs.Block) []uint32 {
	entities := b.Table.Entities()[b.First:][:bits.Len64(b.Changed)]
	indexes := w.indexes[:len(entities)]
	for i, e := range entities {
		indexes[i] = e.Index()
	}
	return indexes
}

// listSpans cuts the rows that have a bit into spans.
func (w *workspace) listSpans(indexes []uint32, rows uint64) []rowSpan {
	spans := w.rowSpans[:0]
	for rows != 0 {
		row := bits.TrailingZeros64(rows)
		span := delta.LeadingSpan(indexes[row:][:bits.TrailingZeros64(^(rows >> row))])
		spans, rows = append(spans, rowSpan{span, row}), rows&^((1<<span.Len-1)<<row)
	}
	return spans
}

// spansOfSlots cuts up to a block of a group's slots into spans.
func (w *workspace) spansOfSlots(g *group, slots []uint32) []delta.Span {
	first, last := int(slots[0]), int(slots[len(slots)-1])
	indexes := g.slots[first : last+1]
	if len(indexes) != len(slots) {
		indexes = w.indexes[:len(slots)]
		for i, slot := range slots {
			indexes[i] = g.slots[slot]
		}
	}
	spans := w.spans[:0]
	for len(indexes) > 0 {
		span := delta.LeadingSpan(indexes)
		spans, indexes = append(spans, span), indexes[span.Len:]
	}
	return spans
}
