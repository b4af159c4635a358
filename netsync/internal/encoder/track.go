package encoder

import (
	"math/bits"
	"sync"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// pageSize is how many entity indexes share a page of a series. Pages are made when they
// first hold something, so a rare component in a large world costs little.
const pageSize = 256

// A track holds one channel's values for every replicated entity, by entity index.
type track struct {
	*delta.Channel
	component *ecs.Component
	mutex     sync.Mutex // guards baselines, which feeds on several threads fill in
	baselines map[*ecs.Template]*delta.Baseline

	lanes   []delta.Lane
	changed bitset // the entity indexes whose lanes have advanced in this tick
	series  []*seriesTrack
}

// A seriesTrack holds one string, list or reference field.
type seriesTrack struct {
	*delta.Series
	pages   []*[pageSize]seriesValue
	changed bitset
	edits   []delta.Edit // this tick's edits; a reference has none, since each feed masks and diffs it itself
}

type seriesValue struct {
	delta.Sequence
	edit int // the index in edits, if the value has changed in this tick
}

func newTrack(channel *delta.Channel, component *ecs.Component) *track {
	t := &track{Channel: channel, component: component, baselines: map[*ecs.Template]*delta.Baseline{}}
	t.lanes = make([]delta.Lane, channel.Lanes)
	for i := range channel.Series {
		t.series = append(t.series, &seriesTrack{Series: &channel.Series[i]})
	}
	return t
}

// newOverlayTrack returns a track for an overlay channel, which shares the public track's
// references.
func newOverlayTrack(channel *delta.Channel, public *track) *track {
	t := newTrack(channel, public.component)
	t.series = nil
	for _, s := range public.series {
		if s.IsReference() {
			t.series = append(t.series, s)
		}
	}
	return t
}

func (s *seriesTrack) at(index uint32) *seriesValue { return &s.pages[index/pageSize][index%pageSize] }

// add loads the values of an entity that has gained the component.
func (t *track) add(index uint32, value ecs.Record, space *workspace) {
	page := int(index / pageSize)
	for _, s := range t.series {
		scratch.Extend(&s.pages, page+1)
		if s.pages[page] == nil {
			s.pages[page] = new([pageSize]seriesValue)
		}
		s.Load(&s.at(index).Sequence, value)
	}
	if t.Lanes == 0 {
		return
	}
	fresh := space.cellBuffer(t.Lanes)
	for i := range t.Numbers {
		t.Numbers[i].Load(fresh, value)
	}
	for i, cell := range fresh {
		t.lanes[i].Set(index, cell)
	}
}

// remove frees the strings and lists of an entity that has lost the component.
func (t *track) remove(index uint32) {
	for _, s := range t.series {
		*s.at(index) = seriesValue{}
	}
}

// advanceAll reads all fields of a block's changed rows.
func (t *track) advanceAll(b ecs.Block, space *workspace) {
	if t.Lanes > 0 {
		t.advance(b, space)
	}
	for _, s := range t.series {
		s.advance(b, space)
	}
}

// advance reads the numbers of a block's changed rows. A row counts as changed only if a number
// differs after rounding. Rows without such a difference are rare, so all rows advance in one pass
// over each field, and those few are then put back.
func (t *track) advance(b ecs.Block, space *workspace) {
	indexes, changed := space.listIndexes(b), uint64(0)
	spans := space.listSpans(indexes, b.Changed)
	for i := range t.Numbers {
		n := &t.Numbers[i]
		if n.Field.Kind != ecs.Float {
			changed |= t.advanceNumber(n, b, space.cellBuffer(t.Lanes))
			continue
		}
		values := ecs.PeekCells[float32](b.Table, b.Component, n.Field)
		if spans == nil {
			changed |= t.lanes[n.Lane].AdvanceScattered(indexes, b.Changed, n.Scale, values, b.First)
		}
		for _, s := range spans {
			changed |= t.lanes[n.Lane].AdvanceFloats(s.Span, n.Scale, values, b.First+s.row) << s.row
		}
	}
	for same := b.Changed &^ changed; same != 0; same &= same - 1 {
		for i := range t.lanes {
			t.lanes[i].Retract(indexes[bits.TrailingZeros64(same)])
		}
	}
	if spans == nil {
		space.advanced[t.Number].addSome(indexes, changed)
	}
	for _, s := range spans {
		space.advanced[t.Number].addBits(s.Index, changed>>s.row&(1<<s.Len-1))
	}
}

// advanceNumber advances one field's lanes, and returns the rows in which it has another value.
func (t *track) advanceNumber(n *delta.Number, b ecs.Block, fresh []delta.Cell) (changed uint64) {
	for row := range b.Rows() {
		n.Load(fresh, b.Table.Peek(b.Component, row))
		for lane := n.Lane; lane < n.Lane+n.Lanes(); lane++ {
			if t.lanes[lane].Advance(b.Table.Entities()[row].Index(), fresh[lane]) {
				changed |= 1 << (row - b.First)
			}
		}
	}
	return changed
}

// advance loads the field's new value from each changed row of a block, and computes the edits.
func (s *seriesTrack) advance(b ecs.Block, space *workspace) {
	for row := range b.Rows() {
		index, fresh := b.Table.Entities()[row].Index(), &space.sequence
		value := s.at(index)
		if s.Load(fresh, b.Table.Peek(b.Component, row)); fresh.Equal(&value.Sequence) {
			continue
		}
		if !s.IsReference() {
			value.edit = len(s.edits)
			s.edits = extend(s.edits)
			s.Diff(&s.edits[value.edit], &value.Sequence, fresh)
		}
		value.Set(fresh)
		s.changed.add(index)
	}
}

// extend lengthens a slice by one item. Within its capacity, the item keeps the buffers of its last
// use.
func extend[T any](items []T) []T {
	if len(items) < cap(items) {
		return items[:len(items)+1]
	}
	var zero T
	return append(items, zero)
}

func (t *track) endTick() {
	t.changed.reset()
	for i := range t.lanes {
		t.lanes[i].Rest()
	}
	for _, s := range t.series {
		s.changed.reset()
		s.edits = s.edits[:0]
	}
}

// baseline returns the channel's values in an asset, or its defaults.
func (t *track) baseline(asset *ecs.Template) *delta.Baseline {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.baselines[asset] == nil {
		value := t.component.Schema().New()
		if asset != nil && asset.Get(t.component).Valid() {
			value = asset.Get(t.component)
		}
		t.baselines[asset] = t.NewBaseline(value)
	}
	return t.baselines[asset]
}
