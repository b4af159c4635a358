package systems

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/systems/outbox"
)

const (
	removedReason = "the game removed you"
	movedReason   = "the game sent you to another room"
)

// Departure says that a player has left, and why.
type Departure struct {
	Player ecs.Entity
	Reason string
	Heard  []*Notification // what was sent to the player in its last tick

	// Move is set if the game has moved the player. The client may follow once the entry MoveKey has left the outbox.
	Move    *outbox.Move
	MoveKey outbox.Key
}

// Departures returns the players who have left since the end of the last tick. It is for
// Observer.Observe, because the end of each tick empties the list.
func (m *membership) Departures() []Departure { return m.departures }

func (m *membership) finishTick() { m.departures = m.departures[:0] }

// Disconnect notes that a player's connection is lost. The player leaves after ReconnectSeconds, unless
// Reconnect is called first. A second call restarts that countdown.
func (m *membership) Disconnect(player ecs.Entity) {
	mustNotBeFrozen(m.sim.world, "disconnect a player")
	m.inputs.beginFor(inputDisconnect, player)
	p := m.roster.byEntity[player]
	if p == nil || p.state == away {
		return
	}
	p.leavesAt = m.sim.now.Number + m.sim.ticksIn(m.sim.config.ReconnectSeconds)
	if p.state == connected {
		m.roster.setState(p, disconnected)
		m.runHandlers(m.sim.linked.onDisconnect, p)
	}
}

// Leave takes a player out of the room at once.
func (m *membership) Leave(player ecs.Entity) {
	mustNotBeFrozen(m.sim.world, "let a player leave")
	m.inputs.beginFor(inputLeave, player)
	if p := m.roster.byEntity[player]; p != nil && p.state != away {
		m.dismiss(p, "you have left")
	}
}

// Kick makes a player leave when this tick's event handlers run. A kicked player whose entity stays in the world
// under KeepPlayers can come back only if OnJoin admits it. That also holds for a player who is kicked while
// away.
func (m *membership) Kick(player ecs.Entity, reason string) error {
	if err := checkNotFrozen(m.sim.world, "kick a player"); err != nil {
		return err
	}
	if m.inputs.beginFor(inputKick, player) {
		m.inputs.data = pack.AppendText(m.inputs.data, reason)
	}
	p := m.roster.byEntity[player]
	if p == nil {
		return fmt.Errorf("cannot kick: %w", errNotPlayer)
	}
	p.kick(m.sim.world.Journal(), reason)
	return nil
}

func (p *player) kick(journal *ecs.Journal, reason string) {
	if !p.kicked {
		ecs.Remember(journal, &p.kicked)
		ecs.Remember(journal, &p.kickReason)
		p.kicked, p.kickReason = true, reason
	}
}

// expel is called instead of despawning a seated player, so that OnLeave gets a living entity. It kicks the
// player, and forgets the player's identity so that KeepPlayers does not keep the entity. For any other entity,
// expel does nothing and reports false.
func (m *membership) expel(e ecs.Entity) bool {
	p, journal := m.roster.byEntity[e], m.sim.world.Journal()
	if p == nil || p.state == away {
		return false
	}
	p.kick(journal, removedReason)
	ecs.RememberKey(journal, m.roster.byIdentity, p.identity)
	delete(m.roster.byIdentity, p.identity)
	ecs.Remember(journal, &p.identity)
	p.identity = ""
	return true
}

// dismiss runs OnLeave for a player, and then removes the player or keeps it as away.
func (m *membership) dismiss(p *player, reason string) {
	if p.state != away {
		m.depart(p, reason)
	}
	m.steering.release(p)
	if m.sim.config.KeepPlayers && p.identity != "" && m.sim.world.Alive(p.entity) {
		m.roster.setState(p, away)
	} else {
		m.roster.remove(p)
	}
}

// depart runs OnLeave for a seated player, and then tells the observers and the outbox.
func (m *membership) depart(p *player, reason string) {
	to, isMoved := p.destination, reason == movedReason && p.destination.room != ""
	at := len(m.departures) // A handler may add more departures.
	m.departures = append(m.departures, Departure{Player: p.entity, Reason: reason})
	if p.dismissing = true; m.sim.world.Alive(p.entity) {
		m.runHandlers(m.sim.linked.onLeave, p)
	}
	p.dismissing, p.destination = false, destination{}
	m.accounts.release(p)
	d := &m.departures[at]
	if d.Heard = m.notifier.pendingFor(p.entity); isMoved {
		d.Move = &outbox.Move{Player: p.entity, Account: p.account, Identity: p.identity, To: to.room, Data: to.data, Invited: to.invited}
		d.MoveKey = m.queue.add(*d.Move)
	}
}

// dismissWhere dismisses each seated player for whom reasonFor returns true.
func (m *membership) dismissWhere(reasonFor func(*player) (string, bool)) (dismissed bool) {
	for i := 0; i < len(m.roster.seated); i++ {
		p := m.roster.seated[i]
		if reason, leaves := reasonFor(p); leaves {
			m.dismiss(p, reason)
			dismissed, i = true, i-1 // The next player has moved up to this index.
		}
	}
	return m.roster.removeDespawned() || dismissed
}

func (m *membership) expireDisconnected() {
	m.dismissWhere(func(p *player) (string, bool) {
		return "you were away for too long", p.state == disconnected && m.sim.now.Number >= p.leavesAt
	})
}

// beginEventRound dismisses the players whom the game has removed or moved. Their OnLeave may remove more.
func (m *membership) beginEventRound() bool {
	return m.dismissWhere(func(p *player) (string, bool) {
		if reason, removed := m.removedByGame(p); removed {
			return reason, true
		}
		return movedReason, p.destination.room != ""
	})
}

// removedByGame reports whether the game has kicked or despawned a player.
func (m *membership) removedByGame(p *player) (reason string, removed bool) {
	if p.kicked && p.state != away {
		return p.kickReason, true
	}
	return removedReason, !m.sim.world.Alive(p.entity)
}
