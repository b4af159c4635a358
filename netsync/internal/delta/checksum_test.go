package delta

import "testing"

func TestAKeptChecksumIsThatOfTheTicksWindows(t *testing.T) {
	for roster := 1; roster <= 10; roster++ {
		for channel := 1; channel <= roster; channel++ {
			var kept KeptChecksum
			cycle, computed := CycleOf(roster*checksumSlots).With(channel*checksumSlots), 0
			for tick := uint64(0); tick < 100*ChecksumTicks; tick += ChecksumTicks {
				a, _ := ChecksumWindow(tick, roster*checksumSlots)
				b, _ := ChecksumWindow(tick, channel*checksumSlots)
				want := uint32(a<<16 | b)
				if got := kept.Get(tick, cycle, func() uint32 { computed++; return want }); got != want {
					t.Fatalf("with %d and %d windows, tick %d has the checksum %x, not %x", roster, channel, tick, got, want)
				}
			}
			if roster <= keptChecksums && roster%channel == 0 && computed != roster {
				t.Errorf("with %d and %d windows, %d checksums were computed", roster, channel, computed)
			}
		}
	}
}
