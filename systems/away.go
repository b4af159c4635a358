package systems

// A player who is away costs a tick nothing. The steps of a tick loop over the players who
// are present, and the entity of one who is away has no NetComponent, which puts it in a
// table that neither the views nor the replicator watch.

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// seat puts a player among those who are present, at its place in the order of joining.
func (r *roster) seat(p *player) {
	i, _ := slices.BinarySearchFunc(r.present, p, func(a, b *player) int { return cmp.Compare(a.number, b.number) })
	r.present = slices.Insert(r.present, i, p)
}

func (r *roster) unseat(p *player) {
	r.present = slices.DeleteFunc(r.present, func(other *player) bool { return other == p })
	p.inbox = nil
}

// shelveNet stops the replication of a player who is away, unless it is marked "always".
func (p *player) shelveNet(nets ecs.Map[components.NetComponent]) {
	if net := nets.Get(p.entity); net != nil && !net.Always && p.shelved == nil {
		p.shelved = new(*net)
		nets.Remove(p.entity)
	}
}

// unshelveNet undoes shelveNet. A NetComponent that the game has added meanwhile stays.
func (p *player) unshelveNet(nets ecs.Map[components.NetComponent]) {
	if p.shelved != nil && !nets.Has(p.entity) {
		_ = nets.Add(p.entity, *p.shelved) // It fails only if the game has despawned the player.
	}
	p.shelved = nil
}

// removeDespawned removes the players whom the game has despawned while they are away. It
// looks at them only after some player's entity has come, gone or changed its components.
func (r *Room) removeDespawned() (removed bool) {
	if len(r.present) == len(r.players) {
		return false
	}
	if r.playerEntities == nil {
		r.playerEntities = ecs.NewQuery1[components.Player](r.world).Query
	}
	if version := r.playerEntities.Version(); version != r.sweptAt {
		r.sweptAt = version
		r.relations.expire()
		before := len(r.players)
		r.players = slices.DeleteFunc(r.players, func(p *player) bool {
			isGone := p.state == away && !r.world.Alive(p.entity)
			if isGone {
				r.despawnPlayer(p)
			}
			return isGone
		})
		removed = len(r.players) < before
	}
	return removed
}
