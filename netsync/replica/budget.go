package replica

// A budget bounds the memory that a server can make the client allocate. A frame's size does not
// bound that, since a few bits can stand for many entities or a long list.
type budget struct{ limit, used int }

// These are rough costs in bytes, for the feeds and the world together.
const (
	memberBytes   = 64
	indexBytes    = 20 // for every index up to the highest
	slotBytes     = 16
	laneBytes     = 12
	sequenceBytes = 72
	recordBytes   = 128 // an origin, a baseline or a group, besides its content
)

// charge deducts count times bytesEach from the budget, or refunds it if that amount is negative. If the budget
// is too small, charge fails the decoder. It reports whether decoding can go on.
func (d *decoder) charge(count, bytesEach int) bool {
	b := &d.updater.budget
	if int64(count)*int64(bytesEach) > int64(b.limit-b.used) {
		d.Fail("the view is larger than the replica's limit of %d bytes", b.limit)
	}
	if d.Err() != nil {
		return false
	}
	b.used += count * bytesEach
	d.feed.bytes += count * bytesEach
	return true
}
