package encoder

import (
	"math/bits"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// pageSize is how many entity indexes share a page. Pages are made when they
// first hold something, so a rare component in a large world costs little.
const pageSize = 256

// A track holds one channel's values for every replicated entity, by entity index.
type track struct {
	*delta.Channel
	component *ecs.Component
	baselines map[*ecs.Template]*delta.Baseline

	pages   [][]delta.Cell // the lanes of each index in turn; blank while all are zero
	blank   []delta.Cell
	changed bitset // whose lanes have advanced in this tick
	series  []*seriesTrack
}

// A seriesTrack holds one string, list or reference field.
type seriesTrack struct {
	*delta.Series
	pages   []*[pageSize]seriesValue
	changed bitset
	edits   []delta.Edit // of this tick; none for references, which feeds mask first
}

type seriesValue struct {
	delta.Sequence
	edit int // its place in edits, if it has changed
}

func newTrack(channel *delta.Channel, component *ecs.Component) *track {
	t := &track{Channel: channel, component: component, baselines: map[*ecs.Template]*delta.Baseline{}}
	for i := range channel.Series {
		t.series = append(t.series, &seriesTrack{Series: &channel.Series[i]})
	}
	return t
}

// newOverlayTrack returns a second face of a public track's references.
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

// cells returns the lanes of an entity that has the component. They are for reading.
func (t *track) cells(index uint32) []delta.Cell {
	first := int(index%pageSize) * t.Lanes
	return t.pages[index/pageSize][first : first+t.Lanes]
}

// ownCells is cells for writing.
func (t *track) ownCells(index uint32) []delta.Cell {
	if page := &t.pages[index/pageSize]; &(*page)[0] == &t.blank[0] {
		*page = make([]delta.Cell, len(t.blank))
	}
	return t.cells(index)
}

func (s *seriesTrack) at(index uint32) *seriesValue { return &s.pages[index/pageSize][index%pageSize] }

// add takes in an entity that has gained the component.
func (t *track) add(index uint32, value ecs.Record, space *workspace) {
	page := int(index / pageSize)
	for _, s := range t.series {
		if more := page + 1 - len(s.pages); more > 0 {
			s.pages = append(s.pages, make([]*[pageSize]seriesValue, more)...)
		}
		if s.pages[page] == nil {
			s.pages[page] = new([pageSize]seriesValue)
		}
		s.Load(&s.at(index).Sequence, value)
	}
	if t.Lanes == 0 {
		return
	}
	if t.blank == nil {
		t.blank = make([]delta.Cell, pageSize*t.Lanes)
	}
	for len(t.pages) <= page {
		t.pages = append(t.pages, t.blank)
	}
	fresh := space.cellBuffer(t.Lanes)
	for i := range t.Numbers {
		t.Numbers[i].Load(fresh, value)
	}
	for lane, cell := range fresh {
		if t.cells(index)[lane] != cell {
			t.ownCells(index)[lane] = cell
		}
	}
}

// remove lets go of the strings and lists of an entity that has lost the component.
func (t *track) remove(index uint32) {
	for _, s := range t.series {
		*s.at(index) = seriesValue{}
	}
}

// advance takes in the numbers of a block's changed rows. A row counts as changed
// only if a number has, after rounding.
func (t *track) advance(b ecs.Block, space *workspace) {
	lanes := t.Lanes
	fresh := space.cellBuffer(ecs.BlockRows * lanes)
	for i := range t.Numbers {
		loadBlock(fresh, lanes, &t.Numbers[i], b)
	}
	entities := b.Table.Entities()[b.First:]
	for rest := b.Changed; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		index, next := entities[i].Index(), fresh[i*lanes:(i+1)*lanes]
		for lane, cell := range t.cells(index) {
			if cell.Differs(next[lane]) {
				cells := t.ownCells(index)
				for lane := range cells {
					cells[lane] = cells[lane].Advance(next[lane])
				}
				t.changed.add(index)
				break
			}
		}
	}
}

// loadBlock fills one field's lanes in a row of cells for each changed row.
func loadBlock(dst []delta.Cell, lanes int, n *delta.Number, b ecs.Block) {
	if n.Field.Kind != ecs.Float {
		for row := range b.Rows() {
			n.Load(dst[(row-b.First)*lanes:], b.Table.Record(b.Component, row))
		}
		return
	}
	values, scale, dst := ecs.CellsOf[float32](b.Table, b.Component, n.Field), n.Scale, dst[n.Lane:]
	for rest := b.Changed; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		dst[i*lanes] = scale.FloatCell(*values.At(b.First + i))
	}
}

// advance takes in the field of a block's changed rows, and works out the edits.
func (s *seriesTrack) advance(b ecs.Block, space *workspace) {
	for row := range b.Rows() {
		index, fresh := b.Table.Entities()[row].Index(), &space.sequence
		value := s.at(index)
		if s.Load(fresh, b.Table.Record(b.Component, row)); fresh.Equal(&value.Sequence) {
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

// extend adds an item, which keeps the buffers of its last use.
func extend[T any](items []T) []T {
	if len(items) < cap(items) {
		return items[:len(items)+1]
	}
	var zero T
	return append(items, zero)
}

func (t *track) endTick() {
	t.changed.reset()
	for _, s := range t.series {
		s.changed.reset()
		s.edits = s.edits[:0]
	}
}

// baseline returns the channel's values in an asset, or its defaults.
func (t *track) baseline(asset *ecs.Template) *delta.Baseline {
	if t.baselines[asset] == nil {
		value := t.component.Schema().New()
		if asset != nil && asset.Get(t.component).Valid() {
			value = asset.Get(t.component)
		}
		t.baselines[asset] = t.NewBaseline(value)
	}
	return t.baselines[asset]
}
