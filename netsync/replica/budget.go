package replica

// A few bits can stand for many entities or a long list, so a frame's size does
// not bound what it builds. A budget does, before anything is allocated.
type budget struct{ limit, used int }

// Rough costs in bytes, for the feeds and the world together.
const (
	memberBytes   = 64
	indexBytes    = 20 // for every index up to the highest
	slotBytes     = 16
	laneBytes     = 12
	sequenceBytes = 72
	recordBytes   = 128 // an origin, a baseline or a group, besides its content
)

// charge accounts for memory, or gives it back. It fails the section if there is too little.
func (d *decoder) charge(count, bytesEach int) bool {
	b := &d.replica.budget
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
