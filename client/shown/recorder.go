package shown

import "github.com/tickwire/tickwire/ecs"

// A change is what has happened to one component of a confirmed object in a tick.
type change struct {
	kind   ecs.ChangeKind
	entity ecs.Entity
	schema *ecs.Schema
	value  ecs.Record // for Added and Changed
	origin origin     // for Added
	isGone bool       // for Removed: the whole object has left
}

// A recorder lists the changes of a replica's world.
type recorder struct {
	world    *ecs.World
	trackers []*ecs.Tracker // by component id
	schemas  []*ecs.Schema  // by component id, as the stage knows them
}

// record returns the changes since the last call, and tells the stage of new components and fields.
func (r *recorder) record(s *stage) (changes []change) {
	for i, c := range r.world.Components() {
		if i == len(r.trackers) {
			r.trackers, r.schemas = append(r.trackers, nil), append(r.schemas, nil)
		}
		if r.schemas[i] != c.Schema() {
			s.define(c.Schema())
			if r.trackers[i] != nil {
				changes = r.appendChanges(changes, c)
			}
			r.trackers[i], r.schemas[i] = r.world.NewTracker(c), c.Schema() // A new tracker reports every value again.
		}
		changes = r.appendChanges(changes, c)
	}
	return changes
}

func (r *recorder) appendChanges(changes []change, c *ecs.Component) []change {
	for _, found := range r.trackers[c.ID()].Changes() {
		next := change{kind: found.Kind, entity: found.Entity, schema: c.Schema()}
		switch found.Kind {
		case ecs.Removed:
			next.isGone = !r.world.Alive(found.Entity)
		case ecs.Added:
			next.value, next.origin = found.New.Clone(), originOf(r.world, found.Entity)
		case ecs.Changed:
			next.value = found.New.Clone()
		}
		changes = append(changes, next)
	}
	return changes
}
