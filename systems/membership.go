package systems

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
)

// These are the refusals of Join that do not come from the game's handlers.
const (
	ErrRoomFull    Refusal = "the room is full"
	ErrRoomNotOpen Refusal = "the room takes no new players"
)

// Applicant is someone who asks to join.
type Applicant struct {
	Name     string
	Identity string // who the applicant has proved to be; empty for a guest
	Options  any    // for the OnJoin handlers; values as Emit takes them
}

// membership decides who joins and leaves the roster, and runs the game's handlers for that.
// This file has the ways in, and departures.go has the ways out.
type membership struct {
	sim      *Simulation
	roster   *roster
	inputs   *InputLog
	status   *status
	notifier *notifier
	steering *steering

	departures []Departure
}

// Joinable reports whether a new player could join now.
func (m *membership) Joinable() bool {
	return !m.status.locked && !m.status.closed && m.roster.Seated() < m.sim.config.MaxPlayers
}

// Join admits a player, or returns a Refusal. An applicant whose identity the room knows gets the same player
// back, unless OnReconnect refuses. If that player was kicked, OnJoin has to agree too. Call Join between ticks
// or in Observer.Intake, like Disconnect, Reconnect and Leave.
func (m *membership) Join(a Applicant) (ecs.Entity, error) {
	if err := checkNotFrozen(m.sim.world, "admit a player"); err != nil {
		return ecs.None, err
	}
	if m.inputs.begin(inputJoin) {
		m.inputs.data = appendPayload(pack.AppendText(pack.AppendText(m.inputs.data, a.Name), a.Identity), a.Options)
	}
	if p := m.roster.byIdentity[a.Identity]; p != nil && !m.sim.world.Alive(p.entity) {
		reason, _ := m.removedByGame(p)
		m.dismiss(p, reason)
	}
	p := m.roster.byIdentity[a.Identity]
	err := m.checkSeat(p)
	switch {
	case err != nil:
	case p == nil:
		if p, err = m.spawnPlayer(a); err == nil {
			err = m.runOnJoin(p, a.Options)
		}
	case p.state == away && p.kicked:
		if err = m.readmit(p, a); err == nil {
			err = m.reconnect(p)
		}
	default:
		err = m.reconnect(p)
	}
	if err != nil {
		return ecs.None, err
	}
	return p.entity, nil
}

// Reconnect takes a player back, or returns a Refusal. A player who was kicked has to Join.
func (m *membership) Reconnect(player ecs.Entity) error {
	mustNotBeFrozen(m.sim.world, "reconnect a player")
	m.inputs.beginFor(inputReconnect, player)
	p := m.roster.byEntity[player]
	if p == nil || p.state == away && p.kicked {
		return errNotPlaying
	}
	if p.state == away {
		if err := m.checkSeat(p); err != nil {
			return err
		}
	}
	return m.reconnect(p)
}

// checkSeat returns why the room has no seat for a player. For a new player, p is nil.
func (m *membership) checkSeat(p *player) error {
	switch hasSeat := p != nil && p.state != away; {
	case !m.sim.started || m.status.closed || m.status.locked && !hasSeat:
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

// runOnJoin runs the handlers of OnJoin for a new player. It removes the player and returns a
// Refusal if a handler refuses or fails, or if the handlers kick or despawn the player.
func (m *membership) runOnJoin(p *player, options any) error {
	m.sim.beginStep()
	for _, h := range m.sim.linked.onJoin {
		if err := m.sim.try(h.guard, func() error { return h.run(p.entity, options) }); err != nil {
			m.roster.remove(p)
			return refusalFor(err, "the game failed while you were joining")
		}
	}
	reason, removed := m.removedByGame(p)
	if !removed {
		return nil
	}
	if !p.isStandIn && m.sim.world.Alive(p.entity) {
		m.runHandlers(m.sim.linked.onLeave, p)
	}
	m.roster.remove(p)
	return Refusal(reason)
}

// readmit lets a kicked player, whom KeepPlayers has kept, come back if OnJoin would admit the player. OnJoin
// handlers also set up a new player, which must not happen twice. So they run on a stand-in: a copy of the
// player that is then removed with all that it owns.
func (m *membership) readmit(kept *player, a Applicant) error {
	standIn, err := m.spawnPlayer(a)
	if err != nil {
		return err
	}
	standIn.isStandIn = true
	defer func() { m.roster.byIdentity[kept.identity] = kept }()
	if err := copyComponents(m.sim.world, kept.entity, standIn.entity); err != nil {
		m.roster.remove(standIn)
		return Refusal(err.Error())
	}
	if err := m.runOnJoin(standIn, a.Options); err != nil {
		return err
	}
	m.roster.remove(standIn)
	kept.kicked = false
	return nil
}

// StandInVerdict reports whether player is a stand-in: the temporary copy of a kicked player on which OnJoin
// runs only to decide whether that player may return. If a handler has already kicked or despawned the stand-in,
// refusal is a Refusal with the reason.
func (m *membership) StandInVerdict(player ecs.Entity) (isStandIn bool, refusal error) {
	p := m.roster.byEntity[player]
	if p == nil || !p.isStandIn {
		return false, nil
	}
	if reason, removed := m.removedByGame(p); removed {
		return true, Refusal(reason)
	}
	return true, nil
}

// copyComponents copies to the target each component of the source that the target lacks.
func copyComponents(w *ecs.World, source, target ecs.Entity) error {
	table, row := w.Locate(source)
	var values []any
	for _, c := range table.Components() {
		if w.Has(target, c) {
			continue
		}
		patch, err := c.Patch(fieldsOf(table.Record(c, row)))
		if err != nil {
			return err
		}
		values = append(values, patch)
	}
	return w.Add(target, values...)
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
