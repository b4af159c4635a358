package systems

// This file decides who gets a seat: a new player, one that has lost its connection, and
// one that KeepPlayers has kept.

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
)

// The refusals of Join that do not come from the game's handlers.
const (
	ErrRoomFull    Refusal = "the room is full"
	ErrRoomNotOpen Refusal = "the room takes no new players"
)

// Applicant is someone who asks to join.
type Applicant struct {
	Name     string
	Identity string // who it has proved to be; empty for a guest
	Options  any    // plain data for the OnJoin handlers
}

// Join admits a player, or returns a Refusal. An identity that the room knows gets its
// player back, if OnReconnect agrees, and OnJoin too if that player was kicked. Call it
// between ticks, like Disconnect, Reconnect and Leave.
func (r *Room) Join(a Applicant) (ecs.Entity, error) {
	if err := r.checkThawed("admit a player"); err != nil {
		return ecs.None, err
	}
	if r.keep(inputJoin) {
		r.inputs = appendPlain(pack.AppendText(pack.AppendText(r.inputs, a.Name), a.Identity), a.Options)
	}
	if p := r.byIdentity[a.Identity]; p != nil && !r.world.Alive(p.entity) {
		reason, _ := r.unwanted(p)
		r.dismiss(p, reason)
	}
	p := r.byIdentity[a.Identity]
	err := r.checkSeat(p)
	switch {
	case err != nil:
	case p == nil:
		if p, err = r.addPlayer(a); err == nil {
			err = r.askOnJoin(p, a.Options)
		}
	case p.state == away && p.kicked:
		if err = r.askOnJoinAgain(p, a); err == nil {
			err = r.reconnect(p)
		}
	default:
		err = r.reconnect(p)
	}
	if err != nil {
		return ecs.None, err
	}
	return p.entity, nil
}

// Reconnect takes a player back, or returns a Refusal. A player that was kicked has to Join.
func (r *Room) Reconnect(player ecs.Entity) error {
	r.mustBeThawed("reconnect a player")
	r.keepOf(inputReconnect, player)
	p := r.byEntity[player]
	if p == nil || p.state == away && p.kicked {
		return errNotPlaying
	}
	if p.state == away {
		if err := r.checkSeat(p); err != nil {
			return err
		}
	}
	return r.reconnect(p)
}

// checkSeat returns why the room has no seat for a player, which is nil if it is new.
func (r *Room) checkSeat(p *player) error {
	switch hasSeat := p != nil && p.state != away; {
	case !r.started || r.closed || r.shut && !hasSeat:
		return ErrRoomNotOpen
	case !hasSeat && len(r.present) >= r.config.MaxPlayers:
		return ErrRoomFull
	}
	return nil
}

func (r *Room) addPlayer(a Applicant) (*player, error) {
	e, err := r.world.Store(PlayerStore).Spawn(nil,
		components.NetComponent{}, components.Player{Name: a.Name, Connected: true, Identity: a.Identity})
	if err != nil {
		return nil, Refusal(err.Error())
	}
	return r.enrol(e, a.Identity), nil
}

// askOnJoin runs the handlers of OnJoin for a new player, and removes it if one refuses or fails.
func (r *Room) askOnJoin(p *player, options any) error {
	r.beginStep()
	for _, h := range r.linked.onJoin {
		if err := r.try(h.guard, func() error { return h.run(p.entity, options) }); err != nil {
			r.removePlayer(p)
			return refusalFor(err, "the game failed while you were joining")
		}
	}
	return nil
}

// askOnJoinAgain lifts the kick of a kept player if OnJoin would admit it. Those handlers
// also equip a player, so they get a copy of it, which is then removed with all that it owns.
func (r *Room) askOnJoinAgain(kept *player, a Applicant) error {
	standIn, err := r.addPlayer(a)
	if err != nil {
		return err
	}
	standIn.isStandIn = true
	defer func() { r.byIdentity[kept.identity] = kept }()
	if err := copyComponents(r.world, kept.entity, standIn.entity); err != nil {
		r.removePlayer(standIn)
		return Refusal(err.Error())
	}
	if err := r.askOnJoin(standIn, a.Options); err != nil {
		return err
	}
	reason, isUnwanted := r.unwanted(standIn)
	if r.removePlayer(standIn); isUnwanted {
		return Refusal(reason)
	}
	kept.kicked = false
	return nil
}

// NeedsOnlyConsent reports whether what the scripts' OnJoin has done for a player is of no
// further use: the player is a stand-in that they have left in place, and no Go handler follows.
func (r *Room) NeedsOnlyConsent(player ecs.Entity) bool {
	p := r.byEntity[player]
	return p != nil && p.isStandIn && !p.kicked && r.world.Alive(player) && len(r.Rules.onJoin) == 0
}

// copyComponents gives an entity the components of another that it lacks.
func copyComponents(w *ecs.World, from, to ecs.Entity) error {
	table, row := w.Locate(from)
	var values []any
	for _, c := range table.Components() {
		if w.Has(to, c) {
			continue
		}
		patch, err := c.Patch(fieldsOf(table.Record(c, row)))
		if err != nil {
			return err
		}
		values = append(values, patch)
	}
	return w.Add(to, values...)
}

// reconnect connects a player, unless OnReconnect refuses. Then a disconnected player
// leaves, and a kept one stays away.
func (r *Room) reconnect(p *player) error {
	was := p.state
	if was == connected {
		return nil
	}
	r.setState(p, connected)
	if len(r.linked.onReconnect) > 0 {
		r.beginStep()
		r.viewsLag = true
	}
	for _, h := range r.linked.onReconnect {
		if err := r.try(h.guard, func() error { return h.run(p.entity) }); isRefusal(err) {
			refusal := refusalFor(err, "")
			if r.setState(p, was); was == disconnected {
				r.dismiss(p, string(refusal))
			}
			return refusal
		}
	}
	return nil
}
