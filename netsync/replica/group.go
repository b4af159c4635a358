package replica

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// A group is the entities of a feed that are in one channel, with their values by slot.
type group struct {
	*delta.Channel
	entities  []ecs.Entity
	lanes     [][]delta.Cell
	series    [][]delta.Sequence
	baselines map[uint32]*delta.Baseline // by origin

	// These are the changes that the last frame brought.
	left    []ecs.Entity
	changed []uint32   // the slots whose numbers changed
	moved   []bool     // by lane: whether the lane may have changed in any of those slots
	edited  [][]uint32 // by series: the slots that were edited
	joined  int        // how many slots at the end are new
}

func newGroup(c *delta.Channel) *group {
	return &group{
		Channel: c, baselines: map[uint32]*delta.Baseline{},
		lanes: make([][]delta.Cell, c.Lanes), moved: make([]bool, c.Lanes),
		series: make([][]delta.Sequence, len(c.Series)), edited: make([][]uint32, len(c.Series)),
	}
}

func (g *group) forgetChanges() {
	g.left, g.changed, g.joined = g.left[:0], g.changed[:0], 0
	clear(g.moved)
	for i := range g.edited {
		g.edited[i] = g.edited[i][:0]
	}
}

func (g *group) slotBytes() int { return slotBytes + g.Lanes*laneBytes + len(g.Series)*sequenceBytes }

func (d *decoder) readGroup(g *group) {
	d.readLeavers(g)
	if g.Lanes > 0 {
		g.changed = d.Rows(g.changed, len(g.entities))
		for block := range slices.Chunk(g.changed, delta.BlockSize) {
			for i, lane := range g.lanes {
				g.moved[i] = d.Lane(lane, block) || g.moved[i]
			}
		}
	}
	for i := range g.series {
		g.edited[i] = d.readEdits(g.edited[i], &g.Series[i], g.series[i])
	}
	d.readBaselines(g)
	d.readJoiners(g)
}

func (d *decoder) readLeavers(g *group) {
	d.rows = d.Rows(d.rows, len(g.entities))
	for _, slot := range d.rows {
		g.left = append(g.left, g.entities[slot])
		for _, series := range g.series {
			d.charge(-2, series[slot].Bytes())
		}
	}
	d.charge(-len(d.rows), g.slotBytes())
	g.entities = delta.Vacate(g.entities, d.rows)
	for i := range g.lanes {
		g.lanes[i] = delta.Vacate(g.lanes[i], d.rows)
	}
	for i := range g.series {
		g.series[i] = delta.Vacate(g.series[i], d.rows)
	}
}

// readEdits applies edits to some of the values, and returns their indexes. The result reuses rows.
func (d *decoder) readEdits(rows []uint32, s *delta.Series, values []delta.Sequence) []uint32 {
	rows = d.Rows(rows, len(values))
	for _, row := range rows {
		d.Edit(s, &d.sequence, &values[row])
		if !d.charge(2, d.sequence.Bytes()-values[row].Bytes()) {
			break
		}
		values[row].Set(&d.sequence)
	}
	return rows
}

func (d *decoder) readBaselines(g *group) {
	for range d.Items() {
		number, baseline := d.Count(len(d.feed.origins)), d.Baseline(g.Channel)
		if !d.charge(1, recordBytes+g.slotBytes()+contentBytes(baseline)) {
			return
		}
		g.baselines[uint32(number)] = baseline
	}
}

func contentBytes(b *delta.Baseline) (n int) {
	for i := range b.Sequences {
		n += b.Sequences[i].Bytes()
	}
	return n
}

func (d *decoder) readJoiners(g *group) {
	n, first := d.Count(len(d.feed.roster)), len(g.entities)
	if !d.charge(n, g.slotBytes()) || !d.addJoiners(g, n) {
		return
	}
	g.joined = n
	for i := range g.lanes {
		g.lanes[i] = slices.Grow(g.lanes[i], n)[:first+n]
		lane := g.lanes[i][first:]
		for j, difference := range d.numbers(n) {
			lane[j].Value = d.baselines[j].Cells[i].Value + delta.Unzigzag(difference)
		}
		for j, state := range d.numbers(n) {
			lane[j].Step = int16(delta.Unzigzag(state))
		}
	}
	for i := range g.series {
		g.series[i] = append(g.series[i], make([]delta.Sequence, n)...)
		values := g.series[i][first:]
		for j, baseline := range d.baselines {
			values[j].Set(&baseline.Sequences[i])
		}
		d.rows = d.readEdits(d.rows, &g.Series[i], values)
	}
}

// addJoiners appends the entities that join a group, and lists their baselines.
func (d *decoder) addJoiners(g *group, n int) bool {
	d.baselines = d.baselines[:0]
	for _, slot := range d.gaps(n) {
		if int64(slot) >= int64(len(d.feed.roster)) {
			d.Fail("a joiner is not in the roster")
			return false
		}
		m := d.feed.roster[slot]
		baseline := g.baselines[m.origin]
		if baseline == nil {
			d.Fail("a joiner has no baseline")
		}
		if baseline == nil || !d.charge(2, contentBytes(baseline)) {
			return false
		}
		g.entities, d.baselines = append(g.entities, m.entity), append(d.baselines, baseline)
	}
	return true
}
