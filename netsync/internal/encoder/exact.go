package encoder

// A client that predicts must start from the server's very values, and not from rounded ones. Exact channels carry
// them, in that client's personal feed. Their tracks hold only the objects that some client needs them for.

import (
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// A need says who needs an object's exact values. The zero need means that nobody does.
type need struct {
	owner ecs.Entity // This player needs all of them.
	// obstacle is set if everyone who sees the object needs its Position and Velocity: it is a
	// push collider, or an immovable one whose Position would be changed by rounding.
	obstacle bool
}

// of returns the part of a need that is one player's.
func (n need) of(player ecs.Entity) need {
	if n.owner != player {
		n.owner = ecs.None
	}
	return n
}

// An exactTrack is the track of an exact channel.
type exactTrack struct {
	*track
	held        bitset // the entity indexes whose values are in the track
	ofObstacles bool   // The component is Position or Velocity.
}

func (t *exactTrack) serves(n need) bool { return n.owner != ecs.None || n.obstacle && t.ofObstacles }

func (t *exactTrack) release(index uint32) {
	if t.held.has(index) {
		t.held.drop(index)
		t.remove(index)
	}
}

// exactValues keeps the exact tracks, and knows who needs them. An encoder has none until its first exact viewer.
type exactValues struct {
	encoder      *Encoder
	builtins     *components.Builtins
	tracks       [][]*exactTrack // by component id
	needs        map[ecs.Entity]need
	restructured []ecs.Entity // the objects that have gained or lost a component in this tick, or changed feed
	revised      []ecs.Entity // the needed objects that may have to enter a personal feed in this tick
}

// newExactValues adds the exact tracks to an encoder, between BeginTick and EndTick.
func newExactValues(e *Encoder, b *components.Builtins) *exactValues {
	x := &exactValues{encoder: e, builtins: b, tracks: make([][]*exactTrack, len(e.schemas)), needs: map[ecs.Entity]need{}}
	for _, channel := range e.channels[len(e.tracks):] {
		c := e.world.Components()[channel.Component]
		t := &exactTrack{track: newTrack(channel, c), ofObstacles: c == b.Position.Component() || c == b.Velocity.Component()}
		e.tracks, x.tracks[c.ID()] = append(e.tracks, t.track), append(x.tracks[c.ID()], t)
	}
	for table := range e.world.Query(ecs.Filter{With: []*ecs.Component{b.Net.Component()}}).Tables() {
		if x.concerns(table) {
			for _, entity := range table.Entities() {
				x.revise(entity)
			}
		}
	}
	return x
}

// concerns reports whether a table's objects can be needed at all.
func (x *exactValues) concerns(t *ecs.Table) bool {
	return t.Has(x.builtins.Owner.Component()) || t.Has(x.builtins.Collider.Component()) || t.Has(x.builtins.Player.Component())
}

// changed advances the held rows of a block, and notes the objects whose need may have changed.
// It may run on several threads.
func (x *exactValues) changed(b ecs.Block, space *workspace) {
	if !x.concerns(b.Table) {
		return
	}
	entities, builtins := b.Table.Entities(), x.builtins
	for _, t := range x.tracks[b.Component.ID()] {
		held := b
		for row := range b.Rows() {
			if !t.held.has(entities[row].Index()) {
				held.Changed &^= 1 << (row - b.First)
			}
		}
		if held.Changed != 0 {
			t.advanceAll(held, space)
		}
	}
	isImmovable := b.Table.Has(builtins.Collider.Component()) && !b.Table.Has(builtins.Velocity.Component())
	if c := b.Component; c == builtins.Owner.Component() || c == builtins.Collider.Component() || c == builtins.Position.Component() && isImmovable {
		for row := range b.Rows() {
			space.unsettled = append(space.unsettled, entities[row])
		}
	}
}

func (x *exactValues) restructure(e ecs.Entity) {
	if n := len(x.restructured); n == 0 || x.restructured[n-1] != e {
		x.restructured = append(x.restructured, e)
	}
}

// settle revises the objects whose need has changed, and those that were restructured, which may
// enter a personal feed or a track even if their need is as it was.
func (x *exactValues) settle() {
	x.revised = x.revised[:0]
	for space := range x.encoder.usedSpaces {
		for _, e := range space.unsettled {
			if x.needOf(e) != x.needs[e] {
				x.revise(e)
				x.encoder.restructured.add(e.Index())
			}
		}
		space.unsettled = space.unsettled[:0]
	}
	for _, e := range x.restructured {
		x.revise(e)
	}
	x.restructured = scratch.Reset(x.restructured)
}

// revise works out an object's need, and puts the object in just the tracks that serve that need.
func (x *exactValues) revise(e ecs.Entity) {
	world, n := x.encoder.world, x.needOf(e)
	if n != (need{}) {
		x.needs[e], x.revised = n, append(x.revised, e)
	} else if _, wasNeeded := x.needs[e]; wasNeeded {
		delete(x.needs, e)
	} else {
		return
	}
	table, row := world.Locate(e)
	if table == nil {
		return // The detector has released it.
	}
	for _, c := range table.Components() {
		for _, t := range x.tracks[c.ID()] {
			if !t.serves(n) {
				t.release(e.Index())
			} else if !t.held.has(e.Index()) {
				t.held.add(e.Index())
				t.add(e.Index(), table.Peek(c, row), x.encoder.spaceOf(0))
			}
		}
	}
}

func (x *exactValues) needOf(e ecs.Entity) (n need) {
	b := x.builtins
	if table, _ := x.encoder.world.Locate(e); table == nil || !x.concerns(table) || !b.Net.Has(e) {
		return n
	}
	if b.Player.Has(e) {
		n.owner = e
	} else if owner := b.Owner.Peek(e); owner != nil {
		n.owner = owner.Player
	}
	switch collider := b.Collider.Peek(e); {
	case collider == nil || !b.Position.Has(e):
	case b.Velocity.Has(e):
		n.obstacle = collider.Response == components.Push
	default:
		position := x.encoder.world.Peek(e, b.Position.Component())
		n.obstacle = slices.ContainsFunc(x.encoder.byComponent[b.Position.Component().ID()][0].Numbers, func(field delta.Number) bool {
			return field.Alters(*ecs.At[float32](position, field.Field))
		})
	}
	return n
}
