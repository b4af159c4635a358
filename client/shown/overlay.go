package shown

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/tickwire/tickwire/client/predict"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

const (
	// A correction shrinks to a third in about fadeTime, so a twentieth of it is left after 100 ms.
	fadeTime = 33 * time.Millisecond
	// A correction that is shorter than faded is over.
	faded = 1e-4
	// A correction that has waited for longer than staleAfter has not been seen, and need not be hidden.
	staleAfter = 250 * time.Millisecond
)

// Prediction is for Tickwire's own packages. It is what a view needs of a [predict.Predictor].
type Prediction interface {
	World() *ecs.World
	Version() uint64
	Objects() []predict.Object
	Previous(predict.Object, *ecs.Component) ecs.Record
	TakeErrors(func(id ecs.Entity, by components.Position))
	Covers(server ecs.Entity) bool
	ID(ecs.Entity) ecs.Entity
}

// An overlay shows the predicted objects, on their way from the tick before the newest predicted tick to that tick.
type overlay struct {
	stage      *stage
	replica    *ecs.World
	prediction Prediction // nil without predicted rules
	version    uint64     // the prediction's, when its objects were copied
	at         time.Time  // when the objects were last placed

	actors map[ecs.Entity]*actor // by the prediction's id
	own    []ecs.Entity
	// covered has the confirmed objects that the playback has left to the prediction.
	covered map[ecs.Entity]bool
	aliases aliases
}

// An actor is a predicted object on the stage.
type actor struct {
	id       ecs.Entity // on the stage
	move     move
	offset   vector // what is left of the corrections
	isListed bool
}

func newOverlay(s *stage, replica *ecs.World) *overlay {
	return &overlay{stage: s, replica: replica, actors: map[ecs.Entity]*actor{}, covered: map[ecs.Entity]bool{}, aliases: newAliases()}
}

// covers reports whether the prediction speaks for a confirmed object.
func (o *overlay) covers(e ecs.Entity) bool {
	if o.prediction != nil && !o.covered[e] && o.prediction.Covers(e) {
		o.covered[e] = true
		o.stage.world.Despawn(o.aliases.of(e)) // It comes back if the prediction lists it.
	}
	return o.covered[e]
}

// shownID returns the id on the stage for an id of the replica or of the prediction.
func (o *overlay) shownID(e ecs.Entity) ecs.Entity {
	if o.prediction == nil || e == ecs.None {
		return o.aliases.of(e)
	}
	if a := o.actors[o.prediction.ID(e)]; a != nil {
		return a.id
	}
	return o.aliases.of(e)
}

// follow copies the predicted objects to the stage if they have changed, and reports whether they have.
func (o *overlay) follow(prediction Prediction) bool {
	if prediction == o.prediction && (prediction == nil || prediction.Version() == o.version) {
		return false
	}
	if prediction != nil && slices.ContainsFunc(prediction.Objects(), func(object predict.Object) bool { return !prediction.World().Alive(object.Entity) }) {
		return false // A reload has replaced the predicted world, and the new world has not run a tick yet.
	}
	var objects []predict.Object
	if o.prediction = prediction; prediction != nil {
		objects, o.version, o.stage.rename = prediction.Objects(), prediction.Version(), o.shownID
	}
	o.cast(objects)
	for _, object := range objects {
		o.copyActor(o.actors[object.ID], object)
	}
	return true
}

// cast makes the actors those of the objects. This comes before any is copied, since they may refer to each other.
func (o *overlay) cast(objects []predict.Object) {
	o.own = o.own[:0]
	for _, object := range objects {
		a := o.actors[object.ID]
		if a == nil {
			a = &actor{id: cmp.Or(o.aliases.byServer[object.Server], object.ID)}
			o.actors[object.ID] = a
		}
		// A spawn gets another alias in the rare case that the server has come to use the index.
		if isAlias(object.ID) && (a.id == object.ID || o.replica.EntityAt(a.id.Index()) != ecs.None) {
			o.stage.world.Despawn(a.id)
			a.id = o.aliases.next(o.stage.world, o.replica)
		}
		if a.isListed = true; object.Server != ecs.None {
			o.covered[object.Server] = true
			if isAlias(a.id) {
				o.stage.world.Despawn(object.Server)
				o.aliases.pair(object.Server, a.id)
			}
		}
		o.own = append(o.own, a.id)
	}
	for id, a := range o.actors {
		if !a.isListed {
			o.stage.world.Despawn(a.id)
			delete(o.actors, id)
		}
		a.isListed = false
	}
}

func (o *overlay) copyActor(a *actor, object predict.Object) {
	world := o.prediction.World()
	o.stage.copyObject(a.id, world, object.Entity)
	from := o.stage.pose(a.id)
	from.place = vectorOf(object.Before)
	if rotation := findNumber(world, "Shape", "rotation"); rotation.component != nil {
		if before := o.prediction.Previous(object, rotation.component); before.Valid() {
			from.rotation, _ = before.Number(rotation.field)
		}
	}
	a.move = o.stage.moveFrom(a.id, from, 1, a.move.pace)
}

// handBack gives the playback the objects that the prediction no longer speaks for, as the replica has them.
func (o *overlay) handBack() {
	for e := range o.covered {
		if o.actors[e] == nil && (o.prediction == nil || !o.prediction.Covers(e)) {
			delete(o.covered, e)
			if o.replica.Alive(e) {
				o.stage.copyObject(o.aliases.of(e), o.replica, e)
			}
		}
	}
	for e, alias := range o.aliases.byServer {
		if !o.covered[e] && !o.stage.world.Alive(alias) { // The spawn is gone, or the server has come to use the alias's index.
			o.aliases.forget(e)
			if o.replica.Alive(e) {
				o.stage.copyObject(e, o.replica, e)
			}
		}
	}
}

// place poses the actors, when a fraction of the time to the next predicted tick has passed.
func (o *overlay) place(now time.Time, fraction float64) {
	passed := max(now.Sub(o.at), 0)
	o.at = now
	if o.prediction == nil {
		return
	}
	o.prediction.TakeErrors(func(id ecs.Entity, by components.Position) {
		if a := o.actors[id]; a != nil && passed < staleAfter {
			a.offset = a.offset.plus(vectorOf(by), 1)
			if !o.stage.glides(a.id, a.offset.length(), 0) {
				a.offset = vector{}
			}
		}
	})
	fade := math.Exp(-float64(passed) / float64(fadeTime))
	for _, a := range o.actors {
		if a.offset = (vector{}).plus(a.offset, fade); !a.move.glides || a.offset.length() < faded {
			a.offset = vector{}
		}
		shown := a.move.at(1 - min(max(fraction, 0), 1))
		shown.place = shown.place.plus(a.offset, 1)
		o.stage.setPose(a.id, shown)
	}
}
