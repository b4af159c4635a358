package encoder

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// findMembers lists the entities that may have entered or left, and works out which of them belong
// in the feed.
func (f *feed) findMembers(touched []ecs.Entity, suspect *bitset) {
	space := f.space
	space.candidates, space.suspects, space.members = append(space.candidates[:0], touched...), space.suspects[:0], space.members[:0]
	if len(touched) == 0 && !suspect.used {
		return
	}
	for _, e := range touched {
		space.dirty.add(e.Index())
	}
	space.suspects = space.appendRosterSlots(space.suspects, f.roster, &space.dirty)
	if suspect.used {
		space.suspects = space.appendRosterSlots(space.suspects, f.roster, suspect)
		slices.Sort(space.suspects)
		space.suspects = slices.Compact(space.suspects)
	}
	for _, slot := range space.suspects {
		space.dirty.add(f.roster[slot].Index())
		space.candidates = append(space.candidates, f.roster[slot])
	}
	space.candidates = sortByIndex(space.candidates)
	for _, e := range space.candidates {
		if m, belongs := f.policy.admit(e); belongs {
			space.members = append(space.members, m)
		}
	}
	space.hashMembers()
}

// settleRoster removes the entities that no longer belong, lists their slots in leaving, and appends
// the new members. A member that cannot keep its slot leaves and enters again.
func (f *feed) settleRoster() {
	space := f.space
	space.leaving = space.leaving[:0]
	for _, slot := range space.suspects {
		if m := space.member(f.roster[slot].Index()); m != nil && f.canKeep(slot, m) {
			m.stays, m.slot, f.audiences[slot] = true, slot, m.audiences
		} else {
			space.leaving = append(space.leaving, slot)
		}
	}
	f.roster, f.audiences = delta.Vacate(f.roster, space.leaving), delta.Vacate(f.audiences, space.leaving)
	for _, slot := range space.leaving {
		if int(slot) < len(f.roster) && space.dirty.has(f.roster[slot].Index()) {
			space.member(f.roster[slot].Index()).slot = slot
		}
	}
	for i := range space.members {
		if m := &space.members[i]; !m.stays {
			m.slot = uint32(len(f.roster))
			f.roster, f.audiences = append(f.roster, m.entity), append(f.audiences, m.audiences)
		}
	}
}

// canKeep reports whether a member can stay in a slot: what the client was told when the slot was
// filled must still be true.
func (f *feed) canKeep(slot uint32, m *member) bool {
	e, before := f.roster[slot], f.audiences[slot]
	return m.entity == e && (m.audiences == before ||
		isGuest(m.audiences) == isGuest(before) && f.views.AssetOf(e, m.audiences) == f.views.AssetOf(e, before))
}

// sortIntoGroups lists the members that belong in each channel, and makes the groups that are new.
func (f *feed) sortIntoGroups() {
	space := f.space
	for i := range space.members {
		m := &space.members[i]
		table, _ := f.world.Locate(m.entity)
		for _, c := range table.Components() {
			for _, t := range f.byComponent[c.ID()] {
				if t.Overlay && m.overlaid || !t.Overlay && m.audiences.Reads(t.Audience) {
					f.want(m, t)
				}
			}
			if m.need != (need{}) {
				f.sortIntoExact(m, c)
			}
		}
	}
}

// want notes that a member belongs in a track's channel.
func (f *feed) want(m *member, t *track) {
	wanted := &f.space.wanted[t.Number]
	if len(*wanted) == 0 {
		f.ensureGroup(t)
	}
	*wanted = append(*wanted, m)
}

func (f *feed) ensureGroup(t *track) {
	at, found := slices.BinarySearchFunc(f.groups, t.Number, func(g *group, number int) int { return cmp.Compare(g.Number, number) })
	if !found {
		f.groups = slices.Insert(f.groups, at, &group{track: t, sent: make([][]delta.Sequence, len(t.series))})
	}
}

// settleGroup removes the entities that no longer belong in a group, lists their slots in leaving,
// and lists the entities that are to join in joiners.
func (f *feed) settleGroup(g *group) {
	space := f.space
	wanted := space.wanted[g.Number]
	for _, m := range wanted {
		m.wantedIn = g
	}
	space.leaving, space.joiners = space.leaving[:0], space.joiners[:0]
	for _, slot := range space.suspectsIn(g) {
		if m := space.member(g.slots[slot]); m != nil && m.stays && m.wantedIn == g {
			m.wantedIn = nil
		} else {
			space.leaving = append(space.leaving, slot)
		}
	}
	g.slots = delta.Vacate(g.slots, space.leaving)
	g.stepless.vacate(space.leaving)
	for i, s := range g.series {
		if s.IsReference() {
			g.sent[i] = retire(g.sent[i], space.leaving)
		}
	}
	for _, m := range wanted {
		if m.wantedIn == g {
			space.joiners = append(space.joiners, joiner{m.entity.Index(), m.slot, f.originOf(m.slot)})
		}
	}
	space.wanted[g.Number] = wanted[:0]
}

// suspectsIn returns the slots of a group whose entity index is in w.dirty. It first tries the roster's dirty
// slots, which saves the search when the group has its entities in the same slots as the roster.
func (w *workspace) suspectsIn(g *group) []uint32 {
	for _, slot := range w.suspects {
		if int(slot) >= len(g.slots) || !w.dirty.has(g.slots[slot]) {
			w.groupSuspects = w.dirty.appendSlots(w.groupSuspects[:0], g.slots)
			return w.groupSuspects
		}
	}
	return w.suspects // A group cannot hold more dirty indexes than the roster did.
}

// retire is like delta.Vacate, but keeps the removed sequences past the slice's end, where extend
// reuses their buffers.
func retire(sequences []delta.Sequence, rows []uint32) []delta.Sequence {
	for _, row := range slices.Backward(rows) {
		last := len(sequences) - 1
		sequences[row], sequences[last] = sequences[last], sequences[row]
		sequences = sequences[:last]
	}
	return sequences
}
