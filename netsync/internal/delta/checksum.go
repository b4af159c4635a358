package delta

import (
	"math"

	"github.com/cespare/xxhash/v2"
)

const (
	// ChecksumTicks is how often a batch carries a checksum.
	ChecksumTicks = 32
	// checksumSlots is the most slots of a channel that one checksum covers. In a longer channel, successive
	// checksums cover successive windows of this size.
	checksumSlots = 4096
)

// ChecksumWindow returns the slots of a channel that a tick's checksum covers.
func ChecksumWindow(tick uint64, slots int) (first, end int) {
	first = int(tick/ChecksumTicks%windowsOf(slots)) * checksumSlots
	return first, min(first+checksumSlots, slots)
}

func windowsOf(slots int) uint64 { return uint64(max((slots+checksumSlots-1)/checksumSlots, 1)) }

// keptChecksums is the longest cycle whose checksums are all kept. A full shared feed has that many windows.
const keptChecksums = 8

// A ChecksumCycle is the number of checksums after which a feed's windows repeat. A longer cycle than keptChecksums
// counts as endless.
type ChecksumCycle uint64

// CycleOf returns the cycle of a roster with this many slots.
func CycleOf(slots int) ChecksumCycle { return ChecksumCycle(1).With(slots) }

// With returns the cycle of a feed that also has a channel with this many slots.
func (c ChecksumCycle) With(slots int) ChecksumCycle {
	for multiple := c; multiple <= keptChecksums; multiple += c {
		if uint64(multiple)%windowsOf(slots) == 0 {
			return multiple
		}
	}
	return math.MaxUint64
}

// KeptChecksum remembers a feed's checksums, so that a feed at rest, such as a map's, is not hashed again and
// again. Reset it to the zero value when the feed changes.
type KeptChecksum [keptChecksums]struct {
	sum   uint32
	phase uint64 // the checksum's place in the cycle, from 1
}

// Get returns the checksum for a tick. It calls compute if it must.
func (k *KeptChecksum) Get(tick uint64, cycle ChecksumCycle, compute func() uint32) uint32 {
	phase := 1 + tick/ChecksumTicks%uint64(cycle)
	kept := &k[phase%keptChecksums]
	if kept.phase != phase {
		kept.sum, kept.phase = compute(), phase
	}
	return kept.sum
}

// Checksum hashes the integers of one feed. A view's checksum is the sum of its feeds' checksums.
type Checksum uint64

// Add folds in a word.
func (c *Checksum) Add(word uint64) {
	mixed := (uint64(*c) ^ word) * 0x9E37_79B9_7F4A_7C15
	*c = Checksum(mixed ^ mixed>>32)
}

// AddCell folds in a number and its predictor.
func (c *Checksum) AddCell(cell Cell) {
	c.Add(uint64(uint16(cell.State()))<<32 | uint64(uint32(cell.Value)))
}

// AddSequence folds in the length and the items of a sequence.
func (c *Checksum) AddSequence(s *Sequence) {
	c.Add(uint64(len(s.Words) + len(s.Texts)))
	for _, word := range s.Words {
		c.Add(word)
	}
	for _, text := range s.Texts {
		c.Add(xxhash.Sum64String(text))
	}
}
