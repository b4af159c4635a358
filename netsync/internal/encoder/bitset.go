package encoder

import (
	"math/bits"
	"slices"
)

// A bitset is a set of entity indexes.
type bitset struct {
	words []uint64
	used  bool // An index was added since the last reset.
}

func (b *bitset) add(index uint32) { b.addWord(index/64, 1<<(index%64)) }

func (b *bitset) addWord(word uint32, members uint64) {
	if more := int(word) + 1 - len(b.words); more > 0 {
		b.words = append(b.words, make([]uint64, more)...)
	}
	b.words[word] |= members
	b.used = true
}

// addBits adds first+i for each bit i of members.
func (b *bitset) addBits(first uint32, members uint64) {
	if low := members << (first % 64); low != 0 {
		b.addWord(first/64, low)
	}
	if high := members >> (64 - first%64); high != 0 {
		b.addWord(first/64+1, high)
	}
}

// addSome adds indexes[i] for each bit i of which.
func (b *bitset) addSome(indexes []uint32, which uint64) {
	if which == 0 {
		return
	}
	b.used = true
	if 4*bits.OnesCount64(which) > len(indexes) { // Then visiting every index is quicker than finding the bits.
		words := b.words
		for _, index := range indexes {
			if int(index/64) >= len(words) {
				b.addWord(index/64, 0)
				words = b.words
			}
			words[index/64] |= (which & 1) << (index % 64)
			which >>= 1
		}
		return
	}
	for ; which != 0; which &= which - 1 {
		b.add(indexes[bits.TrailingZeros64(which)])
	}
}

// take moves the members of other into b.
func (b *bitset) take(other *bitset) {
	if !other.used {
		return
	}
	b.addWord(uint32(len(other.words)-1), 0)
	for i, members := range other.words {
		b.words[i] |= members
	}
	other.reset()
}

func (b *bitset) has(index uint32) bool {
	word := int(index / 64)
	return word < len(b.words) && b.words[word]&(1<<(index%64)) != 0
}

// drop removes an index that was added.
func (b *bitset) drop(index uint32) { b.words[index/64] &^= 1 << (index % 64) }

func (b *bitset) reset() {
	if b.used {
		clear(b.words)
		b.used = false
	}
}

// appendSlots appends the positions in indexes that hold a member of the set.
func (b *bitset) appendSlots(dst, indexes []uint32) []uint32 {
	if !b.used {
		return dst
	}
	words, n := b.words, len(dst)
	dst = slices.Grow(dst, len(indexes))[:n+len(indexes)]
	found, done := slotsInVectors(dst[n:], indexes, words)
	n += found
	for i, index := range indexes[done:] {
		if word := int(index / 64); word < len(words) {
			dst[n] = uint32(done + i) // n moves on only for a member, which saves a branch that cannot be predicted.
			n += int(words[word] >> (index % 64) & 1)
		}
	}
	return dst[:n]
}
