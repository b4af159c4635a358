package encoder

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/internal/delta"
	"github.com/tickwire/tickwire/systems/visibility"
)

// A feed is a set of entities as a client holds it. The roster lists all of them, and for each channel a group
// lists those that are in that channel. Batches refer to an entity by its slot, which is its position in such a
// list.
type feed struct {
	*Encoder
	policy policy
	space  *workspace // the workspace of the thread that is encoding the feed

	roster    []ecs.Entity
	audiences []visibility.Access // by roster slot: the audiences whose channels the entity is in
	origins   []origin
	numbers   map[origin]uint32 // each origin's index in origins
	groups    []*group          // in order of channel
}

// A policy says what belongs in a feed.
type policy interface {
	// admit returns e's membership, or false if e does not belong in the feed.
	admit(e ecs.Entity) (member, bool)
	// shows reports whether a reference may name its target. source is the index of the entity that
	// holds the reference.
	shows(channel *delta.Channel, source uint32, target ecs.Entity) bool
}

// An origin is an entity's store, and the asset that the feed's clients are told it comes from.
type origin struct {
	store *ecs.Store
	asset *ecs.Template
}

// A group is the entities of a feed that are in one channel.
type group struct {
	*track
	slots    []uint32           // entity indexes
	sent     [][]delta.Sequence // by series and slot: the references as the client has them
	origins  []uint32           // the origins whose baseline the client has, in ascending order
	stepless steplessSlots
	// hasPrivateTarget is set if some player may not see the target of one of the group's
	// references. Otherwise, what enters and leaves views makes no difference to the group.
	hasPrivateTarget bool
	bits             int // the size of the group's part of the feed's last block
}

// A joiner is an entity that joins a group.
type joiner struct {
	index, slot, origin uint32
}

// encode brings the feed up to date, and appends the block that does the same for a client. If
// nothing has changed, it appends nothing. touched lists the entities that may have entered or left.
// The roster's entities whose index is in suspect are checked too.
func (f *feed) encode(dst []byte, touched []ecs.Entity, suspect *bitset) []byte {
	space := f.space
	f.findMembers(touched, suspect)
	total, known := len(f.roster), len(f.origins)
	f.settleRoster()
	entrants := f.roster[total-len(space.leaving):]
	changes := len(space.leaving)+len(entrants) > 0
	if space.Flag(changes) {
		space.Rows(space.leaving, total)
		f.writeEntrants(len(f.roster)-len(entrants), known)
	}
	f.sortIntoGroups()
	for _, g := range f.groups {
		before := space.BitLen()
		changes = f.encodeGroup(g) || changes
		g.bits = space.BitLen() - before
	}
	space.Flag(false)
	for _, e := range space.candidates {
		space.dirty.drop(e.Index())
	}
	space.dirty.used = false
	if !changes {
		space.Discard()
		return dst
	}
	return space.finishBlock(dst, len(entrants) > len(f.roster)/32)
}

// originOf returns the origin number of the entity in a roster slot. A new origin gets the next
// number.
func (f *feed) originOf(slot uint32) uint32 {
	e := f.roster[slot]
	table, _ := f.world.Locate(e)
	o := origin{table.Store(), f.views.AssetOf(e, f.audiences[slot])}
	if last := len(f.origins) - 1; last >= 0 && f.origins[last] == o {
		return uint32(last)
	}
	number, isKnown := f.numbers[o]
	if !isKnown {
		if f.numbers == nil {
			f.numbers = map[origin]uint32{}
		}
		number = uint32(len(f.origins))
		f.origins, f.numbers[o] = append(f.origins, o), number
	}
	return number
}

// checksum hashes the feed's state as a client should have it.
func (f *feed) checksum() uint32 {
	var sum delta.Checksum
	first, end := delta.ChecksumWindow(f.tick, len(f.roster))
	for _, e := range f.roster[first:end] {
		sum.Add(uint64(e))
	}
	for _, g := range f.groups {
		first, end := delta.ChecksumWindow(f.tick, len(g.slots))
		for slot := first; slot < end; slot++ {
			index := g.slots[slot]
			sum.Add(uint64(g.Number)<<32 | uint64(index))
			for i := range g.lanes {
				sum.AddCell(g.cell(i, slot))
			}
			for i := range g.series {
				sum.AddSequence(g.sequence(i, slot))
			}
		}
	}
	return uint32(sum)
}

// listItems counts the items of the feed's lists, other than strings.
func (f *feed) listItems() (items int) {
	for _, g := range f.groups {
		for i := range g.series {
			for slot := range g.slots {
				items += len(g.sequence(i, slot).Words)
			}
		}
	}
	return items
}

// cell returns one slot's cell in a lane, as the client has it.
func (g *group) cell(lane, slot int) delta.Cell {
	cell := g.lanes[lane].At(g.slots[slot])
	if g.stepless.covers(slot) {
		return cell.WithoutStep()
	}
	return cell
}

// sequence returns one slot's value in a series, as the client has it.
func (g *group) sequence(series, slot int) *delta.Sequence {
	if s := g.series[series]; !s.IsReference() {
		return &s.at(g.slots[slot]).Sequence
	}
	return &g.sent[series][slot]
}
