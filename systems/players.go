package systems

import (
	"errors"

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
	disconnected             // it keeps its seat for ReconnectSeconds
	away                     // it has left, and KeepPlayers keeps it
)

type player struct {
	entity         ecs.Entity
	number         uint64 // its place in the order of joining
	identity       string
	view           *visibility.View
	state          playerState
	leavesAt       uint64 // the tick, while disconnected
	throttledUntil uint64
	isStandIn      bool // it is the copy of a kept player that OnJoin is asked about
	kicked         bool // it is about to leave, or is away and needs the consent of OnJoin to return
	kickReason     string
	inbox          []*Notification
	shelved        *components.NetComponent // taken from its entity while it is away
	steering
}

type roster struct {
	players    []*player // in order of joining
	present    []*player // those that have a seat, in the same order
	enrolled   uint64    // how many players there have been
	byEntity   map[ecs.Entity]*player
	byIdentity map[string]*player
	departures []departure
	viewsLag   bool // a player has come, or a handler has run outside the steps, since the views were updated

	playerEntities *ecs.Query
	sweptAt        uint64 // its version when the players who are away were last looked at
}

// enrol puts a connected player on the roster.
func (r *Room) enrol(e ecs.Entity, identity string) *player {
	r.enrolled++
	p := &player{entity: e, number: r.enrolled, identity: identity, view: r.views.Add(e)}
	r.players = append(r.players, p)
	r.byEntity[e] = p
	if identity != "" {
		r.byIdentity[identity] = p
	}
	r.seat(p)
	r.viewsLag = true
	return p
}

func (r *Room) setState(p *player, state playerState) {
	r.setSeat(p, state)
	if state == away {
		p.shelveNet(r.builtins.Net)
	} else {
		p.unshelveNet(r.builtins.Net)
	}
	if component := r.builtins.Player.Get(p.entity); component != nil {
		component.Connected = state == connected
	}
}

func (r *Room) setSeat(p *player, state playerState) {
	if (p.state == away) != (state == away) {
		if state == away {
			r.unseat(p)
		} else {
			r.seat(p)
			r.steers = r.steers || !p.asksNothing()
		}
		p.view.SetIdle(state == away)
		r.viewsLag = r.viewsLag || state != away
	}
	p.state = state
}

func (r *Room) tell(handlers []playerHandler, p *player) {
	if len(handlers) > 0 {
		r.beginStep()
		r.viewsLag = true
	}
	for _, h := range handlers {
		r.run(h.guard, func() error { return h.run(p.entity) })
	}
}

// Disconnect notes that a player's connection is lost. It leaves after
// ReconnectSeconds, unless Reconnect comes first. A second call starts that time again.
func (r *Room) Disconnect(player ecs.Entity) {
	r.mustBeThawed("disconnect a player")
	r.keepOf(inputDisconnect, player)
	p := r.byEntity[player]
	if p == nil || p.state != connected && p.state != disconnected {
		return
	}
	p.leavesAt = r.now.Number + r.ticksIn(r.config.ReconnectSeconds)
	if p.state == connected {
		r.setState(p, disconnected)
		r.tell(r.linked.onDisconnect, p)
	}
}

// Players returns the players in order of joining, those that are disconnected or kept included.
func (r *Room) Players() []ecs.Entity {
	entities := make([]ecs.Entity, len(r.players))
	for i, p := range r.players {
		entities[i] = p.entity
	}
	return entities
}

// Seated returns the number of players that count against MaxPlayers.
func (r *Room) Seated() int { return len(r.present) }
