package encoder

// A feed's state reveals its past: the origins that it has had, the order that removals have left
// its slots in, and the last step of each value. So once a store has been hidden from anyone, a new
// viewer does not open the store's shared feeds. It opens an edition instead: a fresh feed of the
// same objects, which begins in this tick. Viewers that open a shard in the same tick share one
// edition.

import (
	"math/bits"
	"slices"
)

// editionOnce returns the shard's edition that begins in this tick. The first call in a tick creates it.
func (f *sharedFeed) editionOnce() *sharedFeed {
	if f.newest == nil {
		edition := newSharedFeed(f.Encoder, f.shard)
		edition.original, edition.bornAt, edition.space = f, f.tick, f.spaceOf(0)
		edition.snapshot = edition.encode(nil, f.roster, &bitset{})
		f.newest, f.editions = edition, append(f.editions, edition)
	}
	return f.newest
}

// pruneEditions drops the editions that no viewer has used in this tick, and the editions that have
// become equal to an older feed. An edition is compared only when its age is a power of two, which
// keeps that cheap.
func (e *Encoder) pruneEditions() {
	kept := e.editions[:0]
	for _, f := range e.editions {
		if f.sentAt != e.tick {
			continue
		}
		if age := e.tick - f.bornAt; bits.OnesCount64(age) <= 1 {
			f.successor = f.findEqual(kept)
		}
		if f.successor == nil {
			kept = append(kept, f)
		}
	}
	clear(e.editions[len(kept):])
	e.editions = kept
}

// findEqual returns the original feed, or one of the editions, that will encode exactly what f
// would. It returns nil if there is none.
func (f *sharedFeed) findEqual(editions []*sharedFeed) *sharedFeed {
	if f.equals(&f.original.feed) {
		return f.original
	}
	for _, other := range editions {
		if other.original == f.original && f.equals(&other.feed) {
			return other
		}
	}
	return nil
}

// equals reports whether two feeds of the same objects leave their clients in the same state.
func (f *feed) equals(other *feed) bool {
	return slices.Equal(f.roster, other.roster) && slices.Equal(f.origins, other.origins) &&
		slices.EqualFunc(f.groups, other.groups, func(a, b *group) bool {
			return a.track == b.track && slices.Equal(a.origins, b.origins) && slices.Equal(a.slots, b.slots) && a.stepless.equals(&b.stepless)
		})
}
