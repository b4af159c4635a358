package encoder

// A feed remembers its past: the origins that it has had, the order that removals have left
// its slots in, and the last step of each value. So once a store has been hidden from
// anyone, a viewer does not open its shared feeds. It opens an edition: a feed of the same
// objects that begins in this tick, and that those who open it in this tick share.

import (
	"math/bits"
	"slices"
)

// editionOnce returns the edition of a shard that begins in this tick.
func (f *sharedFeed) editionOnce() *sharedFeed {
	if f.newest == nil {
		edition := newSharedFeed(f.Encoder, f.shard)
		edition.original, edition.bornAt, edition.space = f, f.tick, f.spaceOf(0)
		edition.snapshot = edition.encode(nil, f.roster, &bitset{})
		f.newest, f.editions = edition, append(f.editions, edition)
	}
	return f.newest
}

// pruneEditions drops the editions that no viewer has got in this tick, and those that
// have come to equal an older feed. Looking for one at ever longer intervals keeps that cheap.
func (e *Encoder) pruneEditions() {
	kept := e.editions[:0]
	for _, f := range e.editions {
		if f.sentAt != e.tick {
			continue
		}
		if age := e.tick - f.bornAt; bits.OnesCount64(age) <= 1 {
			f.successor = f.twinAmong(kept)
		}
		if f.successor == nil {
			kept = append(kept, f)
		}
	}
	clear(e.editions[len(kept):])
	e.editions = kept
}

// twinAmong returns the original or one of some editions if it will encode exactly what f would.
func (f *sharedFeed) twinAmong(editions []*sharedFeed) *sharedFeed {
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

// equals reports whether the clients of two feeds with the same objects hold the same.
func (f *feed) equals(other *feed) bool {
	return slices.Equal(f.roster, other.roster) && slices.Equal(f.origins, other.origins) &&
		slices.EqualFunc(f.groups, other.groups, func(a, b *group) bool {
			return a.track == b.track && slices.Equal(a.origins, b.origins) && slices.Equal(a.slots, b.slots) && a.veil.equals(&b.veil)
		})
}
