package systems

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems/visibility"
)

type sighting struct{ player, entity ecs.Entity }

// witnesses knows who may hear of an entity that has despawned in this tick: a
// fatal blow is news to those who saw the victim.
type witnesses struct {
	sightings map[sighting]bool
	traces    map[ecs.Entity]visibility.Trace // they count only once the entity has gone
}

func newWitnesses() witnesses {
	return witnesses{map[sighting]bool{}, map[ecs.Entity]visibility.Trace{}}
}

func (w witnesses) forget() {
	clear(w.sightings)
	clear(w.traces)
}

// mayHearOf holds after the views have been updated.
func (r *Room) mayHearOf(p *player, e ecs.Entity) bool {
	if p.view.Sees(e) {
		return true
	}
	if r.world.Alive(e) {
		return false
	}
	trace, traced := r.witnesses.traces[e]
	return r.witnesses.sightings[sighting{p.entity, e}] || traced && p.view.WouldSee(trace)
}

// trace provides for entities that despawn before any view has held them.
func (r *Room) trace(entities []ecs.Entity) {
	for _, e := range entities {
		if r.views.Common(e) {
			continue
		}
		if trace, ok := r.views.Trace(e); ok {
			ecs.RememberKey(r.world.Journal(), r.witnesses.traces, e)
			r.witnesses.traces[e] = trace
		}
	}
}

// noteLastSightings runs before the views forget the entities that have despawned.
func (r *Room) noteLastSightings() {
	for _, l := range r.letters {
		for _, entities := range [][]ecs.Entity{l.required, l.named} {
			for _, e := range entities {
				if !r.world.Alive(e) {
					r.noteLastSighting(e)
				}
			}
		}
	}
}

func (r *Room) noteLastSighting(e ecs.Entity) {
	for _, p := range r.present {
		if p.view.Sees(e) {
			r.witnesses.sightings[sighting{p.entity, e}] = true
		}
	}
}

// noteForgotten follows an update of the views in mid-tick. A notification may
// yet be posted about anything that the update has dropped.
func (r *Room) noteForgotten() {
	for e, trace := range r.views.FormerCommon() {
		if !r.world.Alive(e) {
			r.witnesses.traces[e] = trace
		}
	}
	for _, p := range r.present {
		for _, change := range p.view.Changes() {
			if change.Access == 0 && !r.world.Alive(change.Entity) {
				r.witnesses.sightings[sighting{p.entity, change.Entity}] = true
			}
		}
	}
}
