package systems

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// relations follows Owner and Parent backwards.
type relations struct {
	owned, children *ecs.Index
	parented        *ecs.Query1[components.Parent]
	doomed, orphans []ecs.Entity
	visited         map[ecs.Entity]bool
}

func newRelations(world *ecs.World, builtins *components.Builtins) relations {
	index := func(c *ecs.Component, field string) *ecs.Index {
		x, err := world.Index(c, field)
		if err != nil {
			panic(err)
		}
		return x
	}
	return relations{
		owned:    index(builtins.Owner.Component(), "player"),
		children: index(builtins.Parent.Component(), "entity"),
		parented: ecs.NewQuery1[components.Parent](world),
		visited:  map[ecs.Entity]bool{},
	}
}

func (x *relations) expire() {
	x.owned.Expire()
	x.children.Expire()
}

// OwnerOf returns the player whose object e is, or None. A player owns itself.
func (r *Room) OwnerOf(e ecs.Entity) ecs.Entity {
	if r.builtins.Player.Has(e) {
		return e
	}
	if owner := r.builtins.Owner.Get(e); owner != nil && r.world.Alive(owner.Player) {
		return owner.Player
	}
	return ecs.None
}

// AppendOwned appends the entities whose Owner names a player, in order of id and
// without a scan. An Owner that was written through a pointer counts from the next
// system on, or after Component.Touch.
func (r *Room) AppendOwned(dst []ecs.Entity, player ecs.Entity) []ecs.Entity {
	r.mustBeThawed("look up a player's objects")
	return r.relations.owned.AppendSources(dst, player)
}

// Despawn ends an entity and, at once, all whose Parent leads to it. After
// World.Despawn they last until the tick's events.
func (r *Room) Despawn(e ecs.Entity) {
	for _, e := range r.Family(e) {
		r.world.Journal().Despawn(e)
	}
}

// Family returns an entity and all whose Parent leads to it, which is what Despawn ends.
// The slice is valid until the next call of either.
func (r *Room) Family(e ecs.Entity) []ecs.Entity {
	r.mustBeThawed("despawn")
	x := &r.relations
	x.doomed = append(x.doomed[:0], e)
	for next := 0; next < len(x.doomed); next++ {
		if e := x.doomed[next]; !x.visited[e] { // parents may form a ring
			x.visited[e] = true
			x.doomed = x.children.AppendSources(x.doomed, e)
		}
	}
	for _, e := range x.doomed {
		delete(x.visited, e)
	}
	return x.doomed
}

func (r *Room) despawnOrphans() {
	x := &r.relations
	x.orphans = x.orphans[:0]
	for e, parent := range x.parented.All() {
		if parent.Entity != ecs.None && !r.world.Alive(parent.Entity) {
			x.orphans = append(x.orphans, e)
		}
	}
	for _, e := range x.orphans {
		r.Despawn(e)
	}
}
