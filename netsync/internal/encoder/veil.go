package encoder

import (
	"slices"

	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// A veil marks the slots of a group whose last steps the feed's clients have not been told.
// A track has one step for all feeds, and an entity that joins a group may have taken it
// while it was hidden. So it joins with steps of 0, and is veiled until it next advances.
type veil struct {
	slots []bool // as long as the group while count is above 0, and otherwise all false
	count int
}

func (v *veil) covers(slot int) bool { return v.count > 0 && v.slots[slot] }

// extend follows the group to its new size.
func (v *veil) extend(size int) {
	v.slots = append(v.slots[:min(len(v.slots), size)], make([]bool, max(size-len(v.slots), 0))...)
}

// seat takes in the group's new last slot.
func (v *veil) seat(slot int, isVeiled bool) {
	if v.count == 0 && !isVeiled {
		return
	}
	v.extend(slot + 1)
	if isVeiled {
		v.slots[slot] = true
		v.count++
	}
}

// vacate follows the removal of some slots.
func (v *veil) vacate(slots []uint32) {
	if v.count == 0 {
		return
	}
	for _, slot := range slots {
		if v.slots[slot] {
			v.count--
		}
	}
	v.slots = delta.Vacate(v.slots, slots)
}

// lift unveils some slots, and appends the places in that list of those that were veiled.
func (v *veil) lift(dst, slots []uint32) []uint32 {
	if v.count == 0 {
		return dst
	}
	veiled := v.slots
	for i, slot := range slots {
		if veiled[slot] {
			veiled[slot], dst = false, append(dst, uint32(i))
			v.count--
		}
	}
	return dst
}

func (v *veil) equals(other *veil) bool {
	return v.count == other.count && (v.count == 0 || slices.Equal(v.slots, other.slots))
}
