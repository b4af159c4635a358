package paths

import (
	"cmp"
	"math/bits"
	"slices"
)

const numBuckets = 256

// A queue holds the spots that wait for a search, and gives them out in order of rank. It has a bucket for each of the
// next ranks. Within a rank the newest spot comes first, which on open ground heads straight for the focus.
type queue struct {
	rank    uint32 // all lower ranks are finished; unreached once the queue has run empty
	seeds   []seed // in descending order of rank; these may be beyond the buckets
	buckets [numBuckets]int32
	filled  [numBuckets / 64]uint64 // a bit for each bucket that has had a spot since its last turn
	entries []entry                 // entry 0 stands for none
	free    int32
}

type seed struct {
	spot
	rank uint32
}

// An entry is a link of a bucket's list, or of the list of free entries.
type entry struct {
	spot
	distance uint32 // that of the spot when it was queued
	next     int32
}

func (q *queue) reset() { *q = queue{seeds: q.seeds[:0], entries: append(q.entries[:0], entry{})} }

// seed adds a spot of any rank, before the first pop.
func (q *queue) seed(s spot, rank uint32) {
	i, _ := slices.BinarySearchFunc(q.seeds, rank, func(s seed, rank uint32) int { return cmp.Compare(rank, s.rank) })
	q.seeds = slices.Insert(q.seeds, i, seed{s, rank})
}

// push adds a spot whose rank is less than numBuckets above the queue's.
func (q *queue) push(s spot, rank uint32) {
	if q.free == 0 {
		q.free, q.entries = int32(len(q.entries)), append(q.entries, entry{})
	}
	i, bucket := q.free, rank%numBuckets
	e := &q.entries[i]
	q.free = e.next
	e.spot, e.distance, e.next, q.buckets[bucket] = s, s.distance(), q.buckets[bucket], i
	q.filled[bucket/64] |= 1 << (bucket % 64)
}

// pop removes a spot of the lowest rank, and returns it with the distance that it had when it was queued.
func (q *queue) pop() (s spot, distance uint32, found bool) {
	if q.buckets[q.rank%numBuckets] == 0 && !q.advance() {
		return s, 0, false
	}
	bucket := q.rank % numBuckets
	i := q.buckets[bucket]
	e := &q.entries[i]
	q.buckets[bucket], e.next, q.free = e.next, q.free, i
	return e.spot, e.distance, true
}

// advance moves on to the next rank that has a spot, and reports whether there is one.
func (q *queue) advance() bool {
	q.filled[q.rank%numBuckets/64] &^= 1 << (q.rank % 64)
	next := uint32(unreached)
	for rank := q.rank; rank != unreached && rank < q.rank+numBuckets; rank = (rank | 63) + 1 {
		if ahead := q.filled[rank%numBuckets/64] >> (rank % 64); ahead != 0 {
			next = rank + uint32(bits.TrailingZeros64(ahead))
			break
		}
	}
	for last := len(q.seeds) - 1; last >= 0 && q.seeds[last].rank <= next; last-- {
		next = q.seeds[last].rank
		q.push(q.seeds[last].spot, next)
		q.seeds = q.seeds[:last]
	}
	q.rank = next
	return next != unreached
}
