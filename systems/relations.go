package systems

import (
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// relations finds the objects of a player and the children of an entity, by indexing Owner and Parent.
type relations struct {
	world           *ecs.World
	builtins        *components.Builtins
	beforeDespawn   func(ecs.Entity) (now bool)
	owned, children *ecs.Index
	parented        *ecs.Query
	family, orphans []ecs.Entity
	visited         map[ecs.Entity]bool
	everything      *ecs.Query
	sweptAt         [2]uint64 // the version of everything and the writes to Parent, at the last search for orphans
}

func newRelations(world *ecs.World, builtins *components.Builtins, beforeDespawn func(ecs.Entity) bool) relations {
	index := func(c *ecs.Component, field string) *ecs.Index {
		x, err := world.Index(c, field)
		if err != nil {
			panic(err)
		}
		return x
	}
	return relations{
		world: world, builtins: builtins, beforeDespawn: beforeDespawn,
		owned:    index(builtins.Owner.Component(), "player"),
		children: index(builtins.Parent.Component(), "entity"),
		parented: world.Query(ecs.NewFilter(world, ecs.With[components.Parent]())),
		visited:  map[ecs.Entity]bool{},

		everything: world.Query(ecs.Filter{}),
	}
}

func (x *relations) expire() {
	x.owned.Expire()
	x.children.Expire()
}

// OwnerOf returns the player who owns e, or None. A player owns itself.
func (x *relations) OwnerOf(e ecs.Entity) ecs.Entity {
	if x.builtins.Player.Has(e) {
		return e
	}
	if owner := x.builtins.Owner.Peek(e); owner != nil && x.world.Alive(owner.Player) {
		return owner.Player
	}
	return ecs.None
}

// AppendOwned appends the entities whose Owner is the given player, in order of id and without a scan. A write
// to an Owner through a pointer shows up only from the next system on, or after Component.Touch.
func (x *relations) AppendOwned(dst []ecs.Entity, player ecs.Entity) []ecs.Entity {
	mustNotBeFrozen(x.world, "look up a player's objects")
	return x.owned.AppendSources(dst, player)
}

// Despawn removes an entity and, at once, its descendants: the entities whose chain of Parents leads to it.
// World.Despawn, in contrast, leaves the descendants alive until the tick's event handlers run.
//
// A player who has a seat in a room also stays alive until the event handlers run. The player then leaves as
// after Kick, and OnLeave runs, but KeepPlayers does not keep the player.
func (x *relations) Despawn(e ecs.Entity) {
	for _, e := range x.PrepareDespawn(e) {
		x.world.Journal().Despawn(e)
	}
}

// PrepareDespawn is the first half of Despawn. It returns the entities that the caller has to
// despawn now, in a slice that is valid until the next call of either method.
func (x *relations) PrepareDespawn(e ecs.Entity) []ecs.Entity {
	mustNotBeFrozen(x.world, "despawn")
	x.family = append(x.family[:0], e)
	for next := 0; next < len(x.family); next++ {
		if e := x.family[next]; !x.beforeDespawn(e) {
			x.family, next = slices.Delete(x.family, next, next+1), next-1
		} else if !x.visited[e] { // Parents may form a cycle.
			known := len(x.family)
			if x.family = x.children.AppendSources(x.family, e); len(x.family) > known {
				x.visited[e] = true
			}
		}
	}
	for _, e := range x.family {
		delete(x.visited, e)
	}
	return x.family
}

// mayHaveOrphans reports false if the last search found no orphan, and since then no entity has come, gone or
// moved to another table, and no Parent can have been written.
func (x *relations) mayHaveOrphans() bool {
	if x.parented.Count() == 0 {
		return false
	}
	writes, isComplete := x.builtins.Parent.Component().WriteCount()
	before := x.sweptAt
	x.sweptAt = [2]uint64{x.everything.Version(), writes}
	return x.sweptAt != before || !isComplete || len(x.orphans) > 0
}

func (x *relations) despawnOrphans() {
	if !x.mayHaveOrphans() {
		return
	}
	x.orphans = x.orphans[:0]
	for table := range x.parented.Tables() {
		for row, parent := range x.builtins.Parent.PeekColumn(table) {
			if parent.Entity != ecs.None && !x.world.Alive(parent.Entity) {
				x.orphans = append(x.orphans, table.Entities()[row])
			}
		}
	}
	for _, e := range x.orphans {
		x.Despawn(e)
	}
}
