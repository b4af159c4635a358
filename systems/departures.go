package systems

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
)

// departure says that a player has left, and why.
type departure struct {
	Player ecs.Entity
	Reason string
	Heard  []*Notification // in its last tick
}

// Leave takes a player out of the room at once.
func (r *Room) Leave(player ecs.Entity) {
	r.mustBeThawed("let a player leave")
	r.keepOf(inputLeave, player)
	if p := r.byEntity[player]; p != nil && p.state != away {
		r.dismiss(p, "you have left")
	}
}

// Kick makes a player leave, among this tick's events. A player that the room keeps, even
// one that is already away, then comes back only if OnJoin admits it.
func (r *Room) Kick(player ecs.Entity, reason string) error {
	if err := r.checkThawed("kick a player"); err != nil {
		return err
	}
	if r.keepOf(inputKick, player) {
		r.inputs = pack.AppendText(r.inputs, reason)
	}
	p := r.byEntity[player]
	if p == nil {
		return fmt.Errorf("cannot kick: %w", errNotPlayer)
	}
	if !p.kicked {
		ecs.Remember(r.world.Journal(), &p.kicked)
		ecs.Remember(r.world.Journal(), &p.kickReason)
		p.kicked, p.kickReason = true, reason
	}
	return nil
}

// Departures returns the players who have left in this tick, for observers.
func (r *Room) Departures() []departure { return r.departures }

func (r *Room) dismiss(p *player, reason string) {
	if p.state != away {
		at := len(r.departures) // a handler may add more
		r.departures = append(r.departures, departure{Player: p.entity, Reason: reason})
		if r.world.Alive(p.entity) {
			r.tell(r.linked.onLeave, p)
		}
		r.departures[at].Heard = lastWords(r.letters, p.entity)
	}
	r.releaseAgent(p)
	if r.config.KeepPlayers && p.identity != "" && r.world.Alive(p.entity) {
		r.setState(p, away)
	} else {
		r.removePlayer(p)
	}
}

// dismissWhere dismisses each present player for whom there is a reason.
func (r *Room) dismissWhere(reasonFor func(*player) (string, bool)) (dismissed bool) {
	for i := 0; i < len(r.present); i++ {
		p := r.present[i]
		if reason, goes := reasonFor(p); goes {
			dismissed = true
			if r.dismiss(p, reason); p.state == away {
				i--
			}
		}
	}
	return r.removeDespawned() || dismissed
}

func (r *Room) expireDisconnected() {
	r.dismissWhere(func(p *player) (string, bool) {
		return "you were away for too long", p.state == disconnected && r.now.Number >= p.leavesAt
	})
}

// unwanted reports whether the game has kicked or despawned a player.
func (r *Room) unwanted(p *player) (reason string, is bool) {
	if p.kicked && p.state != away {
		return p.kickReason, true
	}
	return "the game removed you", !r.world.Alive(p.entity)
}

// removePlayer despawns a player and its objects.
func (r *Room) removePlayer(p *player) {
	r.relations.expire()
	r.despawnPlayer(p)
	r.players = slices.DeleteFunc(r.players, func(other *player) bool { return other == p })
}

// despawnPlayer is removePlayer for a caller that takes many off the list of players at once.
func (r *Room) despawnPlayer(p *player) {
	r.setSeat(p, away)
	delete(r.byEntity, p.entity)
	delete(r.byIdentity, p.identity)
	r.views.Remove(p.entity)
	for _, e := range r.AppendOwned(nil, p.entity) {
		r.Despawn(e)
	}
	r.Despawn(p.entity)
}
