package shown

import (
	"cmp"

	"github.com/tickwire/tickwire/ecs"
)

const (
	maxIndex = 1<<24 - 1
	// An alias has an index at least aliasGap above those of the replica, so the server is slow to need that index.
	aliasGap = 4096
	// Aliases go through this many generations.
	aliasGenerations = 1 << 20
)

// aliases makes the ids under which predicted spawns are shown. A world finds an object by its id's index, so an
// alias needs an index that no confirmed object has.
type aliases struct {
	count uint32
	index uint32 // that of the last alias
	// These pair each confirmed spawn's id with its alias, for as long as the spawn lives.
	byServer, byAlias map[ecs.Entity]ecs.Entity
}

func newAliases() aliases {
	return aliases{byServer: map[ecs.Entity]ecs.Entity{}, byAlias: map[ecs.Entity]ecs.Entity{}}
}

// of returns the id under which a confirmed object is shown.
func (a *aliases) of(server ecs.Entity) ecs.Entity { return cmp.Or(a.byServer[server], server) }

func (a *aliases) pair(server, alias ecs.Entity) {
	a.forget(server)
	a.byServer[server], a.byAlias[alias] = alias, server
}

func (a *aliases) forget(server ecs.Entity) {
	delete(a.byAlias, a.byServer[server])
	delete(a.byServer, server)
}

func isAlias(e ecs.Entity) bool { return e.Generation() >= ecs.LocalGeneration }

// next spawns an empty object under a new alias.
func (a *aliases) next(stage, replica *ecs.World) ecs.Entity {
	first := min(replica.IndexLimit()+aliasGap, maxIndex-aliasGap)
	if a.index++; a.index < first || a.index > first+aliasGap {
		a.index = first
	}
	for stage.EntityAt(a.index) != ecs.None && a.index < maxIndex {
		a.index++
	}
	a.count++
	alias := ecs.MakeEntity(a.index, ecs.LocalGeneration+a.count%aliasGenerations)
	_ = stage.Store(ecs.MainStore).SpawnAs(alias, nil) // This fails only if millions of indexes are all taken.
	return alias
}
