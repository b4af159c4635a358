package encoder

// The bits of a section:
//
//	1 bit         1 if the roster changes:
//	  row set     the slots that leave
//	  Number      how many enter; then four columns: the zigzag gap between their
//	              indexes, their generation, their origin, and whether they are guests
//	  Number      how many origins are new; then each one's store and asset
//	for each channel with changes, in ascending order, after a 1 bit:
//	  Number      the channel
//	  row set     the slots that leave
//	  row set     if it has lanes: the slots that advance; then for each block of those, each lane
//	  for each series: the row set of the slots that are edited, and the edits
//	  Number      how many baselines are new; then each one's origin and values
//	  Number      how many join; then a column of the zigzag gaps between their roster slots
//	  for each lane: columns of their zigzag differences from the baseline, and of their predictors
//	  for each series: the row set of the joiners that differ from the baseline, and the edits
//	a 0 bit

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// writeEntrants writes the entities that have entered the roster, which are f.roster[from:], and the origins
// that are new to the client, which are f.origins[known:].
func (f *feed) writeEntrants(from, known int) {
	space, entrants := f.space, f.roster[from:]
	space.busy = space.busy || len(entrants) > manyEntrants
	space.Count(len(entrants))
	space.writeGaps(len(entrants), func(i int) uint32 { return entrants[i].Index() })
	space.writeColumn(len(entrants), func(i int) uint32 { return entrants[i].Generation() })
	space.writeColumn(len(entrants), func(i int) uint32 { return f.originOf(uint32(from + i)) })
	space.writeColumn(len(entrants), func(i int) uint32 {
		if isGuest(f.audiences[from+i]) {
			return 1
		}
		return 0
	})
	space.Count(len(f.origins) - known)
	for _, o := range f.origins[known:] {
		space.Text(o.store.Name())
		space.Text(o.asset.Name())
	}
}

func (w *workspace) writeColumn(n int, value func(i int) uint32) {
	w.column = w.column[:0]
	for i := range n {
		w.column = append(w.column, value(i))
	}
	w.Column(w.column)
}

// writeGaps writes a column of numbers that mostly count up by one. Each number is written as its difference
// from the previous number plus one.
func (w *workspace) writeGaps(n int, value func(i int) uint32) {
	next := uint32(0)
	w.writeColumn(n, func(i int) uint32 {
		gap := value(i) - next
		next += gap + 1
		return delta.Zigzag(int32(gap))
	})
}

// encodeGroup brings a group up to date, and writes its changes if it has any.
func (f *feed) encodeGroup(g *group) (hasChanges bool) {
	space, total := f.space, len(g.slots)
	f.settleGroup(g)
	space.changed = g.changed.appendSlots(space.changed[:0], g.slots)
	changes := len(space.leaving) + len(space.changed) + len(space.joiners)
	recheck := f.refsChanged || f.refsStale && g.hasPrivateTarget
	g.hasPrivateTarget = g.hasPrivateTarget && !recheck // masked sets the flag again where it applies.
	for i := range g.series {
		if i == len(space.edited) {
			space.edited = append(space.edited, nil)
		}
		space.edited[i] = f.appendEdited(space.edited[i][:0], g, i, recheck)
		changes += len(space.edited[i])
	}
	if changes == 0 {
		return false
	}
	space.Flag(true)
	space.Count(g.Number)
	space.Rows(space.leaving, total)
	if g.Lanes > 0 {
		f.writeLanes(g)
	}
	for i := range g.series {
		f.writeEdits(g, i)
	}
	first := len(g.slots)
	f.writeJoiners(g, first, f.addJoiners(g))
	return true
}

// appendEdited appends the slots in which a series has changed, as this feed shows it.
func (f *feed) appendEdited(dst []uint32, g *group, series int, recheck bool) []uint32 {
	s := g.series[series]
	if !s.IsReference() {
		return s.changed.appendSlots(dst, g.slots)
	}
	if recheck {
		for slot, index := range g.slots {
			if !f.masked(g, s, index).Equal(&g.sent[series][slot]) {
				dst = append(dst, uint32(slot))
			}
		}
	}
	return dst
}

// masked returns an entity's references, with None for those that the feed may
// not show. The result is valid until the next call.
func (f *feed) masked(g *group, s *seriesTrack, index uint32) *delta.Sequence {
	shown := &f.space.sequence
	shown.Words, shown.Texts = shown.Words[:0], shown.Texts[:0]
	for _, target := range s.at(index).Words {
		g.hasPrivateTarget = g.hasPrivateTarget || ecs.Entity(target) != ecs.None && !f.views.Public(ecs.Entity(target))
		if f.policy.shows(g.Channel, index, ecs.Entity(target)) {
			shown.Words = append(shown.Words, target)
		} else if s.Field.List {
			shown.Words = append(shown.Words, uint64(ecs.None))
		}
	}
	return shown
}

func (f *feed) writeLanes(g *group) {
	space := f.space
	space.Rows(space.changed, len(g.slots))
	for block := range slices.Chunk(space.changed, delta.BlockSize) {
		indexes, cells := space.indexesOfSlots(g, block), space.cellBuffer(len(block))
		spans := space.spansOf(indexes)
		space.wasStepless = g.stepless.unmark(space.wasStepless[:0], block)
		for i := range g.lanes {
			switch l := &g.lanes[i]; {
			case !l.Stepped():
				space.Lane(nil)
				continue
			case spans == nil:
				l.Gather(cells, indexes)
			default:
				cells = l.AppendCells(cells[:0], spans)
			}
			for _, at := range space.wasStepless {
				cells[at] = cells[at].Unpredicted()
			}
			space.Lane(cells)
		}
	}
}

func (f *feed) writeEdits(g *group, series int) {
	space, s := f.space, g.series[series]
	space.Rows(space.edited[series], len(g.slots))
	for _, slot := range space.edited[series] {
		if !s.IsReference() {
			space.Edit(s.Series, &s.edits[s.at(g.slots[slot]).edit])
			continue
		}
		sent, now := &g.sent[series][slot], f.masked(g, s, g.slots[slot])
		s.Diff(&space.edit, sent, now)
		space.Edit(s.Series, &space.edit)
		sent.Set(now)
	}
}

// addJoiners appends the joiners to a group, and returns the origins that are new to it.
func (f *feed) addJoiners(g *group) (origins []uint32) {
	for _, j := range f.space.joiners {
		g.stepless.add(len(g.slots), g.hasStep(j.index))
		g.slots = append(g.slots, j.index)
		for i, s := range g.series {
			if s.IsReference() {
				g.sent[i] = extend(g.sent[i])
				g.sent[i][len(g.slots)-1].Set(f.masked(g, s, j.index))
			}
		}
		if at, isKnown := slices.BinarySearch(g.origins, j.origin); !isKnown {
			g.origins, origins = slices.Insert(g.origins, at, j.origin), append(origins, j.origin)
		}
	}
	return origins
}

// hasStep reports whether an entity's cells hold a step, which would reveal how the entity last
// moved.
func (t *track) hasStep(index uint32) bool {
	for i := range t.lanes {
		if cell := t.lanes[i].At(index); cell.State() != cell.WithoutStep().State() {
			return true
		}
	}
	return false
}

// writeJoiners writes the entities that join a group. They have the group's slots from first on.
func (f *feed) writeJoiners(g *group, first int, newOrigins []uint32) {
	space, joiners := f.space, f.space.joiners
	space.Count(len(newOrigins))
	for _, o := range newOrigins {
		space.Count(int(o))
		space.Baseline(g.Channel, g.baseline(f.origins[o].asset))
	}
	space.Count(len(joiners))
	space.writeGaps(len(joiners), func(i int) uint32 { return joiners[i].slot })
	space.baselines = space.baselines[:0]
	for i, j := range joiners {
		if i > 0 && j.origin == joiners[i-1].origin {
			space.baselines = append(space.baselines, space.baselines[i-1])
		} else {
			space.baselines = append(space.baselines, g.baseline(f.origins[j.origin].asset))
		}
	}
	for lane := range g.Lanes {
		space.writeColumn(len(joiners), func(i int) uint32 {
			return delta.Zigzag(g.lanes[lane].At(joiners[i].index).Value - space.baselines[i].Cells[lane].Value)
		})
		space.writeColumn(len(joiners), func(i int) uint32 { return delta.Zigzag(int32(g.cell(lane, first+i).State())) })
	}
	for series := range g.series {
		f.writeFirstValues(g, series, first)
	}
}

func (f *feed) writeFirstValues(g *group, series, first int) {
	space, s := f.space, g.series[series].Series
	space.changed = space.changed[:0]
	for i, baseline := range space.baselines {
		if !g.sequence(series, first+i).Equal(&baseline.Sequences[series]) {
			space.changed = append(space.changed, uint32(i))
		}
	}
	space.Rows(space.changed, len(space.baselines))
	for _, i := range space.changed {
		s.Diff(&space.edit, &space.baselines[i].Sequences[series], g.sequence(series, first+int(i)))
		space.Edit(s, &space.edit)
	}
}
