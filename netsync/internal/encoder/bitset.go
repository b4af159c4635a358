package encoder

// A bitset is a set of entity indexes.
type bitset struct {
	words []uint64
	used  bool // something was added since the last reset
}

func (b *bitset) add(index uint32) {
	if more := int(index/64) + 1 - len(b.words); more > 0 {
		b.words = append(b.words, make([]uint64, more)...)
	}
	b.words[index/64] |= 1 << (index % 64)
	b.used = true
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
	if b.used {
		for slot, index := range indexes {
			if b.has(index) {
				dst = append(dst, uint32(slot))
			}
		}
	}
	return dst
}
