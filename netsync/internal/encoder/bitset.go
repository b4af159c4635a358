package encoder

import "slices"

// A bitset is a set of entity indexes.
type bitset struct {
	words []uint64
	used  bool // something was added since the last reset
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

// appendSlots appends the places in indexes that hold a member of the set.
func (b *bitset) appendSlots(dst, indexes []uint32) []uint32 {
	if !b.used {
		return dst
	}
	words, n := b.words, len(dst)
	dst = slices.Grow(dst, len(indexes))[:n+len(indexes)]
	for slot, index := range indexes {
		if word := int(index / 64); word < len(words) {
			dst[n] = uint32(slot) // kept only for a member, which saves a branch that cannot be predicted
			n += int(words[word] >> (index % 64) & 1)
		}
	}
	return dst[:n]
}
