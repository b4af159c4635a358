package delta

import "github.com/cespare/xxhash/v2"

const (
	// ChecksumTicks is how often a batch carries a checksum.
	ChecksumTicks = 32
	// checksumSlots is the most slots of a channel that one checksum covers. In a longer channel, successive
	// checksums cover successive windows of this size.
	checksumSlots = 4096
)

// ChecksumWindow returns the slots of a channel that a tick's checksum covers.
func ChecksumWindow(tick uint64, slots int) (first, end int) {
	windows := max((slots+checksumSlots-1)/checksumSlots, 1)
	first = int(tick/ChecksumTicks%uint64(windows)) * checksumSlots
	return first, min(first+checksumSlots, slots)
}

// KeptChecksum remembers a feed's checksum, so that a feed at rest, such as a map's, is not hashed again and
// again. Reset it to the zero value when the feed changes.
type KeptChecksum struct {
	sum    uint32
	period uint64 // from 1; the windows are the same in all ticks of one period
}

// Get returns the checksum for a tick, of a feed with this many entities. It calls compute if it must.
func (k *KeptChecksum) Get(tick uint64, entities int, compute func() uint32) uint32 {
	period := uint64(1)
	if entities > checksumSlots {
		period += tick / ChecksumTicks
	}
	if k.period != period {
		*k = KeptChecksum{compute(), period}
	}
	return k.sum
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
