package ecs

import (
	"errors"
	"fmt"
	"slices"
)

// Entity identifies an object. An id is never given out twice, and fits a
// float64 exactly, so it survives Lua and JSON.
type Entity uint64

// None is the entity that a reference to nothing holds. It is never alive.
const None Entity = 0

const (
	indexBits     = 24
	maxIndex      = 1<<indexBits - 1
	maxGeneration = 1<<(53-indexBits) - 1
)

// ErrNotAlive is the cause when an edit names an entity that is gone.
var ErrNotAlive = errors.New("the entity is not alive")

// MakeEntity joins the parts that Index and Generation return.
func MakeEntity(index, generation uint32) Entity {
	return Entity(generation)<<indexBits | Entity(index&maxIndex)
}

// Index is a small number that no two living entities share.
func (e Entity) Index() uint32 { return uint32(e & maxIndex) }

// Generation distinguishes the entities that have used the same Index at different times.
func (e Entity) Generation() uint32 { return uint32(e >> indexBits) }

// A location holds the table and row of the entity with a given index. While the index is not
// in use, entity is None and row holds the generation that the index's next entity will get.
type location struct {
	entity Entity
	table  uint32 // nowhere while unused, or reserved by a queued spawn
	row    uint32
}

// nowhere is the table id of an entity that has no row.
const nowhere = 0

// A registry hands out ids and knows where each entity is.
type registry struct {
	locations []location // by index; index 0 is never used
	origins   []uint16   // by index: the template's number, or 0
	free      []uint32
	count     int
	limit     int

	firstGeneration uint32 // the lowest generation of a new id; see World.Follow
}

func (r *registry) locate(e Entity) (location, bool) {
	if i := int(e.Index()); i < len(r.locations) {
		at := r.locations[i]
		return at, at.entity == e && at.table != nowhere
	}
	return location{}, false
}

// known reports whether e is alive, or will be once the queued edits apply.
func (r *registry) known(e Entity) bool {
	i := int(e.Index())
	return e != None && i < len(r.locations) && r.locations[i].entity == e
}

func (r *registry) hasRoom(n int) bool {
	return n <= r.limit-r.count && n <= len(r.free)+maxIndex+1-len(r.locations)
}

func (r *registry) errFull() error {
	return fmt.Errorf("the world is full: it holds at most %d entities", r.limit)
}

// reserve allocates a new id. The caller has checked that the entity limit allows it.
func (r *registry) reserve() Entity {
	r.count++
	if last := len(r.free) - 1; last >= 0 {
		i := r.free[last]
		r.free = r.free[:last]
		at := &r.locations[i]
		at.entity = MakeEntity(i, at.row)
		return at.entity
	}
	e := MakeEntity(uint32(len(r.locations)), r.firstGeneration)
	r.locations = append(r.locations, location{entity: e})
	r.origins = append(r.origins, 0)
	return e
}

// assignIDs gives new ids to consecutive rows of a table. The caller has checked that there is
// room.
func (r *registry) assignIDs(entities []Entity, table, first uint32, origin uint16) {
	free, locations, origins := r.free, r.locations, r.origins
	reused := min(len(entities), len(free))
	reuseIDs(entities[:reused], free[len(free)-reused:], locations, origins, location{table: table, row: first}, origin)
	locations, origins = slices.Grow(locations, len(entities)-reused), slices.Grow(origins, len(entities)-reused)
	for n := reused; n < len(entities); n++ {
		entities[n] = MakeEntity(uint32(len(locations)), r.firstGeneration)
		locations, origins = append(locations, location{entities[n], table, first + uint32(n)}), append(origins, origin)
	}
	r.free, r.locations, r.origins = free[:len(free)-reused], locations, origins
	r.count += len(entities)
}

// reuseIDs fills entities with ids made from the free indexes, starting with the last index,
// and places them in consecutive rows starting at the location at.
func reuseIDs(entities []Entity, free []uint32, locations []location, origins []uint16, at location, origin uint16) {
	free, origins = free[:len(entities)], origins[:len(locations)]
	for n := range entities {
		i := free[len(free)-1-n]
		at.entity = MakeEntity(i, locations[i].row)
		entities[n], locations[i], origins[i] = at.entity, at, origin
		at.row++
	}
}

// claim reserves a specific id, which another world has allocated. Only a mirror or a follower calls it.
func (r *registry) claim(e Entity) error {
	if r.count == r.limit {
		return r.errFull()
	}
	i := int(e.Index())
	if i == 0 || e>>indexBits > maxGeneration || i > 2*r.limit {
		return fmt.Errorf("%d is not an id in a world of at most %d entities", e, r.limit)
	}
	if more := i + 1 - len(r.locations); more > 0 {
		// The new part must be zero, though an undone spawn may have left its location past the end.
		r.locations = append(r.locations, make([]location, more)...)
		r.origins = append(r.origins, make([]uint16, more)...)
	}
	if holder := r.locations[i].entity; holder != None {
		return fmt.Errorf("entity %d cannot be spawned while entity %d is alive", e, holder)
	}
	if at := slices.Index(r.free, e.Index()); at >= 0 {
		r.free = slices.Delete(r.free, at, at+1)
	}
	r.count++
	r.locations[i].entity = e
	return nil
}

// release frees an entity's id. An index that has used up its generations is never reused, so
// that a stale id cannot refer to a new entity.
func (r *registry) release(e Entity, reuse bool) {
	r.count--
	r.locations[e.Index()] = location{row: max(e.Generation()+1, r.firstGeneration)}
	if reuse && e.Generation() < maxGeneration {
		r.free = append(r.free, e.Index())
	}
}
