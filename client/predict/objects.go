package predict

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/systems"
)

// coverSeconds is how long the prediction goes on speaking for an object that has left the replica. It outlasts any
// buffer from which other objects are drawn.
const coverSeconds = 2

// Object is something that is shown as predicted: one of the player's objects, a predicted spawn, or a collider that
// pushes, such as a lift that the player may stand on.
type Object struct {
	// ID is the server's id. A predicted spawn has a local id instead, which it keeps once it is confirmed. The
	// generation of a local id is at least ecs.LocalGeneration, and its index means nothing.
	ID          ecs.Entity
	Entity      ecs.Entity          // in the predicted world
	Server      ecs.Entity          // in the replica, or None
	Before, Now components.Position // in the last two predicted ticks
}

// An outcome is what a predictor shows.
type outcome struct {
	objects []Object
	version uint64
	errors  map[ecs.Entity]components.Position // by stable id; see TakeErrors

	chosen     []ecs.Entity          // the replica's entities that are predicted since the last rollback
	owned      []ecs.Entity          // those of them that the player owned then, in order of id
	spawned    []ecs.Entity          // the predicted spawns since then
	covered    map[ecs.Entity]uint64 // for entities of the replica, the last confirmed tick at which each was chosen
	adopted    map[ecs.Entity]uint64 // for the confirmed spawns, the tick that confirmed each
	coverTicks uint64
}

func newOutcome(tickRate int) outcome {
	return outcome{
		errors: map[ecs.Entity]components.Position{}, covered: map[ecs.Entity]uint64{}, adopted: map[ecs.Entity]uint64{},
		coverTicks: uint64(coverSeconds * tickRate),
	}
}

// World returns the predicted world, which is for reading. Only the entities in Objects are worth showing.
func (p *Predictor) World() *ecs.World { return p.rules.World() }

// Tick returns the newest predicted tick.
func (p *Predictor) Tick() uint64 { return p.tick }

// Version changes whenever the prediction does.
func (o *outcome) Version() uint64 { return o.version }

// Objects returns what is predicted. The slice is valid until the next Advance.
func (o *outcome) Objects() []Object { return o.objects }

// Previous returns an object's component as it was one tick before Tick. The record is not valid if there was none.
func (p *Predictor) Previous(o Object, c *ecs.Component) ecs.Record {
	s := p.history.at(p.tick - 1)
	if kept := s.find(o.ID); kept != nil {
		for _, value := range s.values[kept.first:kept.end] {
			if value.link.component == c {
				return value.record
			}
		}
	}
	return ecs.Record{}
}

// TakeErrors reports each object that replays have moved since the last call, with its old position minus its new.
func (o *outcome) TakeErrors(report func(id ecs.Entity, by components.Position)) {
	for _, object := range o.objects {
		if by, has := o.errors[object.ID]; has {
			report(object.ID, by)
		}
	}
	clear(o.errors)
}

// Covers reports whether the prediction speaks for an entity of the replica. If the entity is not among Objects, it
// is predicted to be gone, or has gone lately.
func (o *outcome) Covers(server ecs.Entity) bool {
	_, covered := o.covered[server]
	return covered
}

// chooseObjects finds the entities to predict, once the predicted world equals the replica.
func (p *Predictor) chooseObjects() {
	world := p.rules.World()
	p.owned, p.spawned = p.rules.AppendOwned(p.owned[:0], p.player), p.spawned[:0]
	p.chosen = p.rules.AppendPushers(append(append(p.chosen[:0], p.player), p.owned...))
	first := len(p.chosen)
	for e, since := range p.adopted {
		switch age := p.tick - since; {
		case world.Alive(e) && age <= p.ledger.slack:
			p.chosen = append(p.chosen, e) // A spawn that the player does not own has yet to pass through the buffer.
		case !world.Alive(e) && !p.Covers(e) && age > p.coverTicks:
			delete(p.adopted, e)
			p.forget(e)
		}
	}
	slices.Sort(p.chosen[first:])
	for _, e := range p.chosen {
		p.covered[e] = p.tick
	}
	for e, at := range p.covered {
		if at != p.tick && world.Alive(e) || p.tick-at > p.coverTicks {
			delete(p.covered, e)
		}
	}
}

// record adds the predicted objects to the history, as they are in the current tick.
func (p *Predictor) record() *snapshot {
	s, world := p.history.begin(p.tick), p.rules.World()
	for _, entities := range [][]ecs.Entity{p.chosen, p.spawned} {
		for _, e := range entities {
			o := keptObject{id: p.ID(e), entity: e, owned: p.rules.OwnerOf(e) == p.player || !world.Alive(e) && p.ownedAtFirst(e)}
			if position := p.rules.Builtins().Position.Get(e); position != nil {
				o.position = *position
			}
			s.add(o, p.follower)
		}
	}
	return s
}

// ownedAtFirst reports whether the player owned an entity of the replica at the last rollback.
func (p *Predictor) ownedAtFirst(e ecs.Entity) bool {
	_, found := slices.BinarySearch(p.owned, e)
	return found
}

// noteErrors compares the objects that are shown with a replay of the same tick, which may be nil.
func (o *outcome) noteErrors(replayed *snapshot) {
	errors := make(map[ecs.Entity]components.Position) // A new map drops the objects that have gone.
	for _, object := range o.objects {
		by := o.errors[object.ID]
		if now := replayed.find(object.ID); now != nil {
			by.X, by.Y, by.Z = by.X+(object.Now.X-now.position.X), by.Y+(object.Now.Y-now.position.Y), by.Z+(object.Now.Z-now.position.Z)
		}
		if by != (components.Position{}) {
			errors[object.ID] = by
		}
	}
	o.errors = errors
}

// publish lists the objects of the newest tick. The snapshot before it may be nil.
func (o *outcome) publish(before, now *snapshot, ids *identities) {
	o.objects, o.version = o.objects[:0], o.version+1
	for i := range now.objects {
		if kept := &now.objects[i]; kept.alive {
			o.objects = append(o.objects, Object{kept.id, kept.entity, ids.server(kept.id), cmp.Or(before.find(kept.id), kept).position, kept.position})
		}
	}
}

// translated returns a predicted notification with ids that mean something outside the predicted world: the server's,
// or the stable id of a spawn that is not confirmed.
func (p *Predictor) translated(n systems.Notification) systems.Notification {
	translate := func(e ecs.Entity) ecs.Entity {
		if isLocal(e) {
			return p.local[e]
		}
		return e
	}
	return systems.Notification{Name: n.Name, Entity: translate(n.Entity), Data: payload.MapEntities(n.Data, translate)}
}
