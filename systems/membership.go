package systems

import (
	"cmp"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems/outbox"
)

// These are the refusals of Join that do not come from the game's handlers.
const (
	ErrRoomFull    Refusal = "the room is full"
	ErrRoomNotOpen Refusal = "the room takes no new players"
)

// membership decides who joins and leaves the roster, and runs the game's handlers for that.
// This file has the ways in, and departures.go has the ways out.
type membership struct {
	sim      *Simulation
	roster   *roster
	inputs   *InputLog
	status   *status
	notifier *notifier
	steering *steering
	queue    *outboxQueue
	accounts *accounts

	arrival    arrival
	departures []Departure
}

// An arrival is the player for whom Join is running handlers.
type arrival struct {
	player ecs.Entity
	moved  *outbox.Moved
}

// Joinable reports whether a new player could join now.
func (m *membership) Joinable() bool {
	return !m.status.locked && !m.status.closed && m.roster.Seated() < m.sim.config.MaxPlayers
}

// Join admits a player, or returns a Refusal. An applicant whose identity the room knows gets the same player
// back, unless OnReconnect refuses. If that player was kicked, OnJoin has to agree too. In a game with profiles, an
// applicant also gets the seated player who has its account. A refusal puts the Release of the applicant's hold into
// the outbox. Call Join between ticks or in Observer.Intake, like Disconnect, Reconnect and Leave.
func (m *membership) Join(a Applicant) (ecs.Entity, error) {
	if err := checkNotFrozen(m.sim.world, "admit a player"); err != nil {
		return ecs.None, err
	}
	if m.inputs.begin(inputJoinAccount) {
		m.inputs.data = a.append(m.inputs.data)
	}
	p, err := m.admit(m.playerFor(a), a)
	if m.arrival = (arrival{}); err != nil {
		m.accounts.releaseUnused(a.Account, a.Hold)
		return ecs.None, err
	}
	return p.entity, nil
}

// Moved returns where a player comes from, or nil if no room has moved it. Call it in OnJoin or OnReconnect.
func (m *membership) Moved(player ecs.Entity) *outbox.Moved {
	if m.arrival.player != player {
		return nil
	}
	return m.arrival.moved
}

// playerFor returns the player that an applicant already has in the room, or nil.
func (m *membership) playerFor(a Applicant) *player {
	for {
		p := m.roster.byIdentity[a.Identity]
		if m.accounts.HasProfiles() {
			p = cmp.Or(m.accounts.seatOf(a.Account), p)
		}
		if p == nil || m.sim.world.Alive(p.entity) {
			return p
		}
		reason, _ := m.removedByGame(p)
		m.dismiss(p, reason)
	}
}

// admit lets an applicant in as the player p, or as a new player if p is nil.
func (m *membership) admit(p *player, a Applicant) (*player, error) {
	if err := cmp.Or(m.accounts.checkHold(p, a), m.checkSeat(p, a.Invited)); err != nil {
		return nil, err
	}
	if p == nil {
		p, err := m.spawnPlayer(a)
		if err != nil {
			return nil, err
		}
		return p, m.runOnJoin(p, a)
	}
	if p.state == away && p.kicked {
		if err := m.readmit(p, a); err != nil {
			return nil, err
		}
	}
	if err := m.accounts.take(p, a); err != nil {
		return nil, err
	}
	if p.identity == "" && !p.kicked && a.Identity != "" && m.roster.byIdentity[a.Identity] == nil {
		m.roster.setIdentity(p, a.Identity) // A guest has signed in, and has kept its account.
	}
	m.arrival = arrival{p.entity, a.Moved}
	return p, m.reconnect(p)
}

// Reconnect takes a player back, or returns a Refusal. A player who was kicked has to Join, and so has a player who has
// left a game with profiles.
func (m *membership) Reconnect(player ecs.Entity) error {
	mustNotBeFrozen(m.sim.world, "reconnect a player")
	m.inputs.beginFor(inputReconnect, player)
	p := m.roster.byEntity[player]
	if p == nil || p.state == away && (p.kicked || m.accounts.HasProfiles()) {
		return errNotPlaying
	}
	if p.state == away {
		if err := m.checkSeat(p, false); err != nil {
			return err
		}
	}
	return m.reconnect(p)
}

// checkSeat returns why the room has no seat for a player. For a new player, p is nil.
func (m *membership) checkSeat(p *player, invited bool) error {
	switch hasSeat := p != nil && p.state != away; {
	case !m.sim.started || m.status.closed || m.status.locked && !hasSeat && !invited:
		return ErrRoomNotOpen
	case !hasSeat && m.roster.Seated() >= m.sim.config.MaxPlayers:
		return ErrRoomFull
	}
	return nil
}

func (m *membership) spawnPlayer(a Applicant) (*player, error) {
	e, err := m.sim.world.Store(PlayerStore).Spawn(nil,
		components.NetComponent{}, components.Player{Name: a.Name, Connected: true, Identity: a.Identity})
	if err != nil {
		return nil, Refusal(err.Error())
	}
	return m.roster.add(e, a.Identity), nil
}

// runOnJoin gives a new player its profile, and runs the handlers of OnJoin. It removes the player and returns a
// Refusal if a handler refuses or fails, or if the handlers kick or despawn the player. The profile is then released
// as the handlers have left it, because their edits to the world stay too.
func (m *membership) runOnJoin(p *player, a Applicant) (err error) {
	defer func() {
		if err != nil {
			m.accounts.release(p)
			m.roster.remove(p)
		}
	}()
	if err := m.accounts.take(p, a); err != nil {
		return err
	}
	m.arrival = arrival{p.entity, a.Moved}
	m.sim.beginStep()
	for _, h := range m.sim.linked.onJoin {
		if err := m.sim.try(h.guard, func() error { return h.run(p.entity, a.Options) }); err != nil {
			return refusalFor(err, "the game failed while you were joining")
		}
	}
	reason, removed := m.removedByGame(p)
	if !removed {
		return nil
	}
	if !p.isStandIn && m.sim.world.Alive(p.entity) {
		p.dismissing = true
		m.runHandlers(m.sim.linked.onLeave, p)
	}
	return Refusal(reason)
}

// reconnect connects a player, unless OnReconnect refuses. After a refusal a disconnected
// player leaves, and a kept player stays away.
func (m *membership) reconnect(p *player) error {
	was := p.state
	if was == connected {
		return nil
	}
	m.roster.setState(p, connected)
	m.steering.resume(p)
	for _, h := range m.beginHandlers(m.sim.linked.onReconnect) {
		if err := m.sim.try(h.guard, func() error { return h.run(p.entity) }); isRefusal(err) {
			refusal := refusalFor(err, "")
			if m.roster.setState(p, was); was == disconnected || p.identity == "" { // A handler may have despawned a kept player.
				m.dismiss(p, string(refusal))
			}
			m.accounts.release(p)
			p.destination = destination{}
			return refusal
		}
	}
	return nil
}

// beginHandlers begins a step if there are handlers to run, and returns them.
func (m *membership) beginHandlers(handlers []playerHandler) []playerHandler {
	if len(handlers) > 0 {
		m.sim.beginStep()
		m.roster.views.invalidateViews()
	}
	return handlers
}

func (m *membership) runHandlers(handlers []playerHandler, p *player) {
	for _, h := range m.beginHandlers(handlers) {
		m.sim.run(h.guard, func() error { return h.run(p.entity) })
	}
}
