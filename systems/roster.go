package systems

// A player who is away costs a tick nothing. The steps of a tick loop over the seated players
// only. The entity of a player who is away has no NetComponent, which puts it in a table that
// neither the views nor the replicator watch.

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems/visibility"
)

// PlayerStore is the store of the entities that stand for players.
const PlayerStore = "players"

const errNotPlaying Refusal = "you are not in the room"

var errNotPlayer = errors.New("the entity is not a player")

type playerState uint8

const (
	connected    playerState = iota
	disconnected             // the player keeps its seat for ReconnectSeconds
	away                     // the player has left and has no seat, but KeepPlayers keeps its entity
)

type player struct {
	entity   ecs.Entity
	number   uint64 // its place in the order of joining
	identity string
	view     *visibility.View
	state    playerState
	savedNet *components.NetComponent // taken off its entity while the player is away

	// The type membership owns these fields.
	leavesAt   uint64 // the tick at which a disconnected player leaves
	isStandIn  bool   // this is the copy of a kept player that OnJoin is asked about
	kicked     bool   // the player is about to leave, or is away and needs the consent of OnJoin to return
	kickReason string
	dismissing bool // its OnLeave is running

	account, hold string      // owned by the type accounts; the hold is empty unless the room holds the account
	destination   destination // owned by the type moves

	throttledUntil uint64          // owned by the type requests
	notifications  []*Notification // owned by the type notifier
	effects        []Effect        // owned by the type notifier
	controls                       // owned by the type steering
	viewpoint                      // owned by the type rewinding
}

// isLeaving reports whether a seated player leaves in this tick.
func (p *player) isLeaving() bool { return p.kicked || p.dismissing || p.destination.room != "" }

// A roster lists the players of a room, and keeps their entities and views in step with their states.
type roster struct {
	sim   *Simulation
	views *playerViews

	players    []*player // in order of joining
	seated     []*player // the players who are not away, in the same order
	joined     uint64    // how many players there have ever been
	byEntity   map[ecs.Entity]*player
	byIdentity map[string]*player

	entities *ecs.Query // the entities with a Player; nil until a player is away
	sweptAt  uint64     // the version of that query at the last removeDespawned
}

func newRoster(sim *Simulation, views *playerViews) roster {
	return roster{sim: sim, views: views, byEntity: map[ecs.Entity]*player{}, byIdentity: map[string]*player{}}
}

// Players returns the players in order of joining, including those who are disconnected or kept.
func (r *roster) Players() []ecs.Entity {
	entities := make([]ecs.Entity, len(r.players))
	for i, p := range r.players {
		entities[i] = p.entity
	}
	return entities
}

// Seated returns the number of players that count against MaxPlayers.
func (r *roster) Seated() int { return len(r.seated) }

// nameOf returns the name that a player has now.
func (r *roster) nameOf(p *player) string {
	if component := r.sim.builtins.Player.Get(p.entity); component != nil {
		return component.Name
	}
	return ""
}

// setIdentity makes a guest the player with this identity.
func (r *roster) setIdentity(p *player, identity string) {
	p.identity, r.byIdentity[identity] = identity, p
	if component := r.sim.builtins.Player.Get(p.entity); component != nil {
		component.Identity = identity
	}
}

// add puts a connected player on the roster.
func (r *roster) add(e ecs.Entity, identity string) *player {
	r.joined++
	p := &player{entity: e, number: r.joined, identity: identity, view: r.views.views.Add(e)}
	r.players, r.seated, r.byEntity[e] = append(r.players, p), append(r.seated, p), p
	if identity != "" {
		r.byIdentity[identity] = p
	}
	r.views.invalidateViews()
	return p
}

// setState calls setSeat, and then updates the player's NetComponent and Player.Connected to match the state.
func (r *roster) setState(p *player, state playerState) {
	r.setSeat(p, state)
	if nets := r.sim.builtins.Net; state == away {
		p.removeNet(nets)
	} else {
		p.restoreNet(nets)
	}
	if component := r.sim.builtins.Player.Get(p.entity); component != nil {
		component.Connected = state == connected
	}
}

// setSeat sets a player's state, and gives or takes its seat accordingly.
func (r *roster) setSeat(p *player, state playerState) {
	if (p.state == away) != (state == away) {
		i, _ := slices.BinarySearchFunc(r.seated, p, func(a, b *player) int { return cmp.Compare(a.number, b.number) })
		if state == away {
			r.seated, p.notifications = slices.Delete(r.seated, i, i+1), nil
		} else {
			r.seated = slices.Insert(r.seated, i, p)
			r.views.invalidateViews()
		}
		p.view.SetIdle(state == away)
	}
	p.state = state
}

// removeNet stops the replication of a player who is away, unless its NetComponent has Always set.
func (p *player) removeNet(nets ecs.Map[components.NetComponent]) {
	if net := nets.Get(p.entity); net != nil && !net.Always && p.savedNet == nil {
		p.savedNet = new(*net)
		nets.Remove(p.entity)
	}
}

// restoreNet undoes removeNet. A NetComponent that the game has added meanwhile stays.
func (p *player) restoreNet(nets ecs.Map[components.NetComponent]) {
	if p.savedNet != nil && !nets.Has(p.entity) {
		_ = nets.Add(p.entity, *p.savedNet) // It fails only if the game has despawned the player.
	}
	p.savedNet = nil
}

// remove takes a player off the roster, and despawns the player and its objects.
func (r *roster) remove(p *player) {
	r.sim.relations.expire()
	r.despawn(p)
	r.players = slices.DeleteFunc(r.players, func(other *player) bool { return other == p })
}

// despawn does all of remove except for deleting from r.players, which a caller can do for many players at once.
func (r *roster) despawn(p *player) {
	r.setSeat(p, away)
	delete(r.byEntity, p.entity)
	delete(r.byIdentity, p.identity)
	r.views.views.Remove(p.entity)
	for _, e := range r.sim.AppendOwned(nil, p.entity) {
		r.sim.Despawn(e)
	}
	r.sim.Despawn(p.entity)
}

// removeDespawned removes from the roster the players whom the game has despawned while they were away. It
// searches only if an entity with a Player has been spawned or despawned, or has gained or lost a component.
func (r *roster) removeDespawned() (removed bool) {
	before := len(r.players)
	if len(r.seated) == before {
		return false
	}
	if r.entities == nil {
		r.entities = ecs.NewQuery1[components.Player](r.sim.world).Query
	}
	if version := r.entities.Version(); version != r.sweptAt {
		r.sweptAt = version
		r.sim.relations.expire()
		r.players = slices.DeleteFunc(r.players, func(p *player) bool {
			isGone := p.state == away && !r.sim.world.Alive(p.entity)
			if isGone {
				r.despawn(p)
			}
			return isGone
		})
	}
	return len(r.players) < before
}
