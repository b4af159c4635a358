package encoder

import (
	"slices"

	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// steplessSlots marks the slots of a group whose last step the feed's clients have not been told. A
// track keeps one step for all feeds, and an entity that joins a group may have taken that step
// while it was hidden. So the entity joins with steps of 0, and its slot stays marked until the
// entity next changes.
type steplessSlots struct {
	slots []bool // as long as the group while count is above 0, and otherwise all false
	count int
}

func (s *steplessSlots) covers(slot int) bool { return s.count > 0 && s.slots[slot] }

// add records the group's new last slot.
func (s *steplessSlots) add(slot int, isStepless bool) {
	if s.count == 0 && !isStepless {
		return
	}
	scratch.Extend(&s.slots, slot+1)
	s.slots = s.slots[:slot+1]
	if isStepless {
		s.slots[slot] = true
		s.count++
	}
}

// vacate removes slots in the same way as the group does.
func (s *steplessSlots) vacate(slots []uint32) {
	if s.count == 0 {
		return
	}
	for _, slot := range slots {
		if s.slots[slot] {
			s.count--
		}
	}
	s.slots = delta.Vacate(s.slots, slots)
}

// unmark clears the marks of some slots. For each slot that was marked, it appends that slot's
// position in slots to dst.
func (s *steplessSlots) unmark(dst, slots []uint32) []uint32 {
	if s.count == 0 {
		return dst
	}
	marked := s.slots
	for i, slot := range slots {
		if marked[slot] {
			marked[slot], dst = false, append(dst, uint32(i))
			s.count--
		}
	}
	return dst
}

func (s *steplessSlots) equals(other *steplessSlots) bool {
	return s.count == other.count && (s.count == 0 || slices.Equal(s.slots, other.slots))
}
