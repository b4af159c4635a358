package encoder

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// A sharedFeed holds the public fields of the common objects of one shard.
type sharedFeed struct {
	feed
	shard
	id        int // in order of creation
	touched   []ecs.Entity
	wasPublic bool // whether every player saw the feed's objects at the last update

	// edition.go explains these fields.
	original       *sharedFeed // the shard's first feed, which may be this feed itself
	newest         *sharedFeed // the original's edition of this tick, if it has one
	successor      *sharedFeed // the feed that has taken over this edition's viewers
	bornAt, sentAt uint64      // the edition's first tick, and the last in which a viewer got it

	// This is what every viewer gets in this tick. The snapshot and the checksum are computed on
	// first use.
	block    []byte
	snapshot []byte
	sum      delta.KeptChecksum
}

func newSharedFeed(e *Encoder, s shard) *sharedFeed {
	f := &sharedFeed{shard: s, id: len(e.shared)}
	f.feed, f.original = feed{Encoder: e, policy: f}, f
	return f
}

func (f *sharedFeed) admit(e ecs.Entity) (member, bool) {
	return member{entity: e, audiences: 1 << ecs.SendAll}, f.views.Common(e) && f.holdsStoreOf(e)
}

func (f *sharedFeed) holdsStoreOf(e ecs.Entity) bool {
	table, _ := f.world.Locate(e)
	return table != nil && table.Store() == f.store
}

func (f *sharedFeed) shows(_ *delta.Channel, source uint32, target ecs.Entity) bool {
	if f.views.Public(target) {
		return true
	}
	if f.refsStale && f == f.original && f.world.Alive(target) {
		f.space.secrets = append(f.space.secrets, secret{target, f.world.EntityAt(source), f.store})
	}
	return false
}

func (f *sharedFeed) update(space *workspace) {
	f.space = space
	f.block = f.encode(f.block, f.original.touched, &bitset{})
	if len(f.block) > 0 {
		f.sum = delta.KeptChecksum{}
	}
	f.wasPublic = f.isPublic()
}

// isPublic reports whether every player sees the feed's objects. They are all in one store, so
// checking the first is enough.
func (f *sharedFeed) isPublic() bool { return len(f.roster) > 0 && f.views.Public(f.roster[0]) }

func (f *sharedFeed) publicityHasChanged() bool { return f.isPublic() != f.wasPublic }

func (f *sharedFeed) endTick() {
	f.touched, f.block = scratch.Reset(f.touched), scratch.Reset(f.block)
	f.snapshot, f.newest = nil, nil
}

func (f *sharedFeed) checksumOnce() uint32 {
	cycle := delta.CycleOf(len(f.roster))
	for _, g := range f.groups {
		cycle = cycle.With(len(g.slots))
	}
	return f.sum.Get(f.tick, cycle, f.checksum)
}

// snapshotOnce returns the block that takes an empty feed to this feed's current state, including
// the order of its slots, so that the next tick's block applies to it.
func (f *sharedFeed) snapshotOnce() []byte {
	if f.snapshot != nil {
		return f.snapshot
	}
	f.space = f.spaceOf(0)
	space := f.space
	space.Flag(true)
	f.writeEntrants(0, 0)
	var byPlace []joiner // by place in the shard
	for slot, e := range f.roster {
		place := int(e.Index() % shardSize)
		scratch.Extend(&byPlace, place+1)
		byPlace[place] = joiner{e.Index(), uint32(slot), f.originOf(uint32(slot))}
	}
	for _, g := range f.groups {
		space.joiners = space.joiners[:0]
		for _, index := range g.slots {
			space.joiners = append(space.joiners, byPlace[index%shardSize])
		}
		space.Flag(true)
		space.Count(g.Number) // An empty group's row sets take no bits.
		f.writeJoiners(g, 0, g.origins)
	}
	space.Flag(false)
	f.snapshot = space.finishBlock(nil, true)
	return f.snapshot
}
