package encoder

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAppendSlotsFindsTheMembersInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var set bitset
		for range random.IntN(2000) {
			set.add(random.Uint32N(640))
		}
		indexes, want := make([]uint32, random.IntN(100)), []uint32{77}
		runs := 1 + random.IntN(40) // the mean length of a run of consecutive indexes
		for slot := range indexes {
			if indexes[slot] = random.Uint32N(800); slot > 0 && random.IntN(runs) > 0 {
				indexes[slot] = indexes[slot-1] + 1
			}
			if set.has(indexes[slot]) {
				want = append(want, uint32(slot))
			}
		}
		if got := set.appendSlots([]uint32{77}, indexes); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
