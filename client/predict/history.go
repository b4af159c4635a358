package predict

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// A snapshot holds the predicted objects as they were after one tick.
type snapshot struct {
	tick    uint64
	valid   bool
	trusted bool // no mistake has been found in the ticks that led to this one

	input    components.AgentInput // what the tick ran with
	commands int

	objects []keptObject
	values  []keptValue
	byID    map[ecs.Entity]int // places in objects
}

type keptObject struct {
	id         ecs.Entity // stable
	entity     ecs.Entity // in the predicted world
	owned      bool
	alive      bool // false for an object of the replica that the rules have despawned
	position   components.Position
	first, end int // the range in snapshot.values
}

type keptValue struct {
	link   *link
	record ecs.Record
}

// A history is a ring of snapshots, by tick.
type history []snapshot

// at returns the snapshot of a tick, or nil.
func (h history) at(tick uint64) *snapshot {
	if s := &h[tick%uint64(len(h))]; s.valid && s.tick == tick {
		return s
	}
	return nil
}

// begin returns an empty snapshot for a tick.
func (h history) begin(tick uint64) *snapshot {
	s := &h[tick%uint64(len(h))]
	if s.byID == nil {
		s.byID = map[ecs.Entity]int{}
	}
	clear(s.byID)
	s.tick, s.valid, s.trusted, s.objects, s.values = tick, true, true, s.objects[:0], s.values[:0]
	return s
}

// distrust keeps the snapshots from being judged.
func (h history) distrust() {
	for i := range h {
		h[i].trusted = false
	}
}

// forgetAllBut drops every snapshot but that of one tick.
func (h history) forgetAllBut(tick uint64) {
	for i := range h {
		h[i].valid = h[i].valid && h[i].tick == tick
	}
}

// add copies an object of the follower's world, unless the snapshot has it.
func (s *snapshot) add(o keptObject, f *follower) {
	if _, has := s.byID[o.id]; has {
		return
	}
	table, row := f.world.Locate(o.entity)
	o.first, o.alive = len(s.values), table != nil
	if o.alive {
		for _, c := range table.Components() {
			s.keep(&f.links[c.ID()], table.Record(c, row))
		}
	}
	o.end = len(s.values)
	s.byID[o.id], s.objects = len(s.objects), append(s.objects, o)
}

// keep appends a value. It reuses the record that an earlier tick has left in that place, if the record fits.
func (s *snapshot) keep(l *link, value ecs.Record) {
	if n := len(s.values); n < cap(s.values) && s.values[:n+1][n].link == l {
		s.values = s.values[:n+1]
		l.within.Copy(s.values[n].record, value)
		return
	}
	s.values = append(s.values, keptValue{l, value.Clone()})
}

// find returns a living object by its stable id, or nil. The snapshot may be nil.
func (s *snapshot) find(id ecs.Entity) *keptObject {
	if s != nil {
		if i, has := s.byID[id]; has && s.objects[i].alive {
			return &s.objects[i]
		}
	}
	return nil
}

// A verdict says how a snapshot compares with the server's state in the same tick.
type verdict struct {
	differs bool
	mistake string // the first thing that the rules have predicted wrongly, if any
}

// judge compares the player's objects with the replica's. It is no mistake if they differ only in fields for which
// isPredicted reports no bit, such as a score that the server alone keeps.
func (s *snapshot) judge(f *follower, ids *identities, isPredicted func(*link) uint64) (v verdict) {
	for _, o := range s.objects {
		server := ids.server(o.id)
		switch alive := f.replica.Alive(server); {
		case !o.owned:
			continue
		case o.alive && !alive && server == ecs.None:
			return verdict{true, "a spawn that the server did not make"}
		case o.alive && !alive:
			return verdict{true, fmt.Sprintf("entity %d, which the server has despawned", server)}
		case !o.alive && alive:
			return verdict{true, fmt.Sprintf("the despawn of entity %d, which the server has kept", server)}
		}
		for _, value := range s.values[o.first:o.end] {
			l, actual := value.link, f.source(server, value.link)
			if !actual.Valid() {
				v.differs = true
				continue
			}
			fields := l.fromSource.Differences(value.record, actual)
			for suspects := fields & isPredicted(l); suspects != 0; suspects &= suspects - 1 {
				schema := l.component.Schema()
				field, truth := schema.Fields()[bits.TrailingZeros64(suspects)], schema.New()
				l.fromSource.Copy(truth, actual)
				guess, fact := value.record.Get(field), truth.Get(field)
				if field.Kind != ecs.Ref || !slices.Equal(ids.targets(f.replica, guess), ids.targets(f.replica, fact)) {
					return verdict{true, fmt.Sprintf("%s.%s of entity %d: predicted %.40s, but the server has %.40s",
						schema.Name(), field.Name, server, fmt.Sprint(guess), fmt.Sprint(fact))}
				}
			}
			v.differs = v.differs || fields != 0
		}
	}
	return v
}

// targets returns the replica's entities that the value of a reference field means. A predicted spawn has another
// id in each world, and whatever the replica lacks counts as None.
func (ids *identities) targets(replica *ecs.World, value any) []ecs.Entity {
	list, _ := value.([]ecs.Entity)
	if single, is := value.(ecs.Entity); is {
		list = []ecs.Entity{single}
	}
	targets := make([]ecs.Entity, len(list))
	for i, e := range list {
		if server := ids.server(ids.ID(e)); replica.Alive(server) {
			targets[i] = server
		}
	}
	return targets
}
