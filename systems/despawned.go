package systems

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/systems/visibility"
)

// A sighting says that a player saw an entity when it despawned.
type sighting struct{ player, entity ecs.Entity }

// A despawnedLog remembers which players saw the entities that have despawned in this tick, since the views no
// longer hold those entities. The players may still get notifications about them, for example about a fatal
// blow.
type despawnedLog struct {
	world     *ecs.World
	views     *visibility.Views
	sightings map[sighting]bool
	traces    map[ecs.Entity]visibility.Trace // a trace counts only once its entity has despawned
	unindexed []entityTrace                   // these move to traces only if a notification or an effect needs them, which keeps despawns cheap
}

type entityTrace struct {
	entity ecs.Entity
	trace  visibility.Trace
}

func newDespawnedLog(world *ecs.World, views *visibility.Views) despawnedLog {
	return despawnedLog{world, views, map[sighting]bool{}, map[ecs.Entity]visibility.Trace{}, nil}
}

func (d *despawnedLog) reset() {
	clear(d.sightings)
	clear(d.traces)
	d.unindexed = scratch.Reset(d.unindexed)
}

// wasSeenBy reports whether e has despawned, and a player saw it or would have seen it.
// The views must be up to date.
func (d *despawnedLog) wasSeenBy(p *player, e ecs.Entity) bool {
	if d.world.Alive(e) {
		return false
	}
	trace, traced := d.traces[e]
	return d.sightings[sighting{p.entity, e}] || traced && p.view.WouldSee(trace)
}

// trace saves the data that decides who sees each of these living entities, in case an entity despawns before
// any view has held it.
func (d *despawnedLog) trace(entities ...ecs.Entity) {
	for _, e := range entities {
		if d.views.Common(e) {
			continue
		}
		if trace, ok := d.views.Trace(e); ok {
			ecs.Remember(d.world.Journal(), &d.unindexed)
			d.unindexed = append(d.unindexed, entityTrace{e, trace})
		}
	}
}

// noteSightings records, for each of the given entities that has despawned, the players whose views still hold it.
func (d *despawnedLog) noteSightings(entities []ecs.Entity, players []*player) {
	for _, e := range entities {
		if e == ecs.None || d.world.Alive(e) {
			continue
		}
		for _, t := range d.unindexed {
			d.traces[t.entity] = t.trace
		}
		d.unindexed = d.unindexed[:0]
		for _, p := range players {
			if p.view.Sees(e) {
				d.sightings[sighting{p.entity, e}] = true
			}
		}
	}
}

// noteDropped is called after the views are updated in the middle of a tick. It records who saw each despawned
// entity that the update has dropped, because a notification about that entity may still be sent.
func (d *despawnedLog) noteDropped(players []*player) {
	for e, trace := range d.views.FormerCommon() {
		if !d.world.Alive(e) {
			d.traces[e] = trace
		}
	}
	for _, p := range players {
		for _, change := range p.view.Changes() {
			if change.Access == 0 && !d.world.Alive(change.Entity) {
				d.sightings[sighting{p.entity, change.Entity}] = true
			}
		}
	}
}
