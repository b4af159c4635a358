package systems

import "github.com/tickwire/tickwire/ecs"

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
	a.Hold = "" // What OnJoin does to the stand-in's profile is not kept.
	if err := m.runOnJoin(standIn, a); err != nil {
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
		patch, err := c.Patch(fieldsOf(table.Peek(c, row)))
		if err != nil {
			return err
		}
		values = append(values, patch)
	}
	return w.Add(target, values...)
}
