package encoder

import (
	"math/bits"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/internal/delta"
	"github.com/tickwire/tickwire/systems/visibility"
)

// A member is an entity that belongs in a feed. It exists only while the feed checks the entity's
// place.
type member struct {
	entity    ecs.Entity
	slot      uint32            // its slot in the roster
	audiences visibility.Access // the audiences whose channels the entity belongs in
	overlaid  bool              // The entity belongs in its overlay channels.
	need      need              // which of the entity's exact values the feed carries
	stays     bool              // The entity was in the roster before, and keeps its slot.
	wantedIn  *group            // the group that is being settled, until the entity is found to be in it already
}

// isGuest reports whether a member with these audiences is a guest: a shared feed holds the entity,
// and the viewer's personal feed only adds channels.
func isGuest(audiences visibility.Access) bool { return !audiences.Reads(ecs.SendAll) }

// sortByIndex sorts entities by index, and removes duplicates. Meanwhile it keeps each index in the high half of its
// id, because a sort of plain numbers is several times faster than one that calls a function.
func sortByIndex(entities []ecs.Entity) []ecs.Entity {
	for i, e := range entities {
		entities[i] = ecs.Entity(e.Index())<<32 | ecs.Entity(e.Generation())
	}
	slices.Sort(entities)
	entities = slices.Compact(entities)
	for i, key := range entities {
		entities[i] = ecs.MakeEntity(uint32(key>>32), uint32(key))
	}
	return entities
}

// appendRosterSlots appends the slots of the entities whose index is in a set.
func (w *workspace) appendRosterSlots(dst []uint32, roster []ecs.Entity, indexes *bitset) []uint32 {
	for first := 0; first < len(roster); first += delta.BlockSize {
		known := len(dst)
		dst = indexes.appendSlots(dst, w.indexesOf(roster[first:min(first+delta.BlockSize, len(roster))]))
		for i := known; i < len(dst); i++ {
			dst[i] += uint32(first)
		}
	}
	return dst
}

// hashMembers fills the hash table through which member finds the members.
func (w *workspace) hashMembers() {
	size := 4 << bits.Len(uint(len(w.members)))
	w.hashed = slices.Grow(w.hashed[:0], size)[:size]
	clear(w.hashed)
	for i := range w.members {
		*w.entryOf(w.members[i].entity.Index()) = uint32(i) + 1
	}
}

// entryOf returns the hash table's entry for the member with an index, or else the empty entry where it belongs.
func (w *workspace) entryOf(index uint32) *uint32 {
	for i := uint64(index) * 0x9E37_79B9_7F4A_7C15 >> 32; ; i++ {
		if entry := &w.hashed[i&uint64(len(w.hashed)-1)]; *entry == 0 || w.members[*entry-1].entity.Index() == index {
			return entry
		}
	}
}

// member finds the member with an index, or returns nil.
func (w *workspace) member(index uint32) *member {
	if entry := *w.entryOf(index); entry != 0 {
		return &w.members[entry-1]
	}
	return nil
}
