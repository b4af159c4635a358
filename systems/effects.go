package systems

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// Effect is for Tickwire's own packages. It is a spawn or a notification that a predicted rule has made on a
// player's behalf. The player's client pairs its own effects with the server's.
type Effect struct {
	Rule         string
	Command      uint64     // the sequence number, if the rule is a command that the player has sent
	By           ecs.Entity // the player's object that the rule ran for, or None if that is not known
	Spawned      ecs.Entity // it may be gone already
	Notification int        // if Spawned is None, the place among the player's notifications
}

// An origin says which predicted rule is running, and for whom. A touch may concern two players.
type origin struct {
	rule             *guard // nil outside predicted rules
	command          uint64
	objects, players [2]ecs.Entity
}

// effectFor returns the beginning of an effect, and whether the rule ran on this player's behalf.
func (o *origin) effectFor(player ecs.Entity) (Effect, bool) {
	for i := range o.players {
		if o.players[i] == player && player != ecs.None {
			return Effect{Rule: o.rule.name, Command: o.command, By: o.objects[i]}, true
		}
	}
	return Effect{}, false
}

type notedSpawn struct {
	origin
	entity ecs.Entity
}

// An effectLog notes the replicated objects that predicted rules spawn in one tick.
type effectLog struct {
	sim     *Simulation
	running origin
	gained  ecs.EditLog // of NetComponent, while a predicted rule runs
	spawns  []notedSpawn

	unpaired map[ecs.Entity]bool // the spawns of the running rule that are no effects
}

// watch runs a predicted rule, and returns its error or its panic.
func (l *effectLog) watch(g *guard, rule func() error) error {
	world, net := l.sim.world, l.sim.builtins.Net.Component()
	l.running = origin{rule: g}
	world.LogEdits(net, &l.gained)
	err := catchPanic(rule, g.batched == nil)
	world.StopLogging(net, &l.gained)
	l.noteSpawns(err != nil && g.canRefuse)
	l.running, l.unpaired = origin{}, nil
	return err
}

// noteSpawns credits the latest spawns to the running rule. If those may have been undone, it skips the dead.
func (l *effectLog) noteSpawns(undone bool) {
	for _, e := range l.gained.Gained {
		if !l.unpaired[e] && (!undone || l.sim.world.Alive(e)) {
			l.spawns = append(l.spawns, notedSpawn{l.originOf(e), e})
		}
	}
	l.gained.Gained, l.gained.Written = l.gained.Gained[:0], l.gained.Written[:0]
}

// runFor says that the running rule goes on for these objects, of which the second may be None.
func (l *effectLog) runFor(first, second ecs.Entity) {
	if l.running.rule != nil {
		l.noteSpawns(false)
		l.running.objects = [2]ecs.Entity{first, second}
		l.running.players = [2]ecs.Entity{l.predictorOf(first), l.predictorOf(second)}
	}
}

// predictorOf returns the player whose client runs the rules for an object, or None. No client has an object that is
// not replicated.
func (l *effectLog) predictorOf(e ecs.Entity) ecs.Entity {
	if !l.sim.builtins.Net.Has(e) {
		return ecs.None
	}
	return l.sim.OwnerOf(e)
}

// runCommand says that the running rule is a command.
func (l *effectLog) runCommand(q queuedCommand) {
	if l.running.rule != nil && q.sender() == FromPlayer {
		l.runFor(q.player, ecs.None)
		l.running.command = q.Sequence
	}
}

// originOf returns the origin of a spawn or a notification. If the rule has not said what it runs for, as a Go system
// does not, the owner of the subject gets the credit.
func (l *effectLog) originOf(subject ecs.Entity) origin {
	o := l.running
	if o.rule != nil && o.objects[0] == ecs.None {
		o.players[0] = l.sim.OwnerOf(subject)
	}
	return o
}

// appendTo appends the effect that the spawn is, if it was made on a player's behalf.
func (s *notedSpawn) appendTo(dst []Effect, player ecs.Entity) []Effect {
	if effect, is := s.effectFor(player); is {
		effect.Spawned = s.entity
		return append(dst, effect)
	}
	return dst
}

// appendNotification appends the effect that a notification is, if it was sent on a player's behalf. It has this
// place among the player's notifications.
func (o *origin) appendNotification(dst []Effect, player ecs.Entity, place int) []Effect {
	if effect, is := o.effectFor(player); is {
		effect.Notification = place
		return append(dst, effect)
	}
	return dst
}

// Effects returns what predicted rules did on a player's behalf in the last tick: the spawns, and then the
// notifications. It leaves out those that name an object which is hidden from the player. The slice is valid until
// the next tick.
func (n *notifier) Effects(player ecs.Entity) []Effect {
	if p := n.roster.byEntity[player]; p != nil {
		return p.effects
	}
	return nil
}

// deliverSpawns tells each player of the spawns that were made on its behalf.
func (n *notifier) deliverSpawns() {
	for _, spawn := range n.sim.effects.spawns {
		for i, player := range spawn.players {
			p := n.roster.byEntity[player]
			if p != nil && p.state != away && !slices.Contains(spawn.players[:i], player) {
				p.effects = spawn.appendTo(p.effects, player)
			}
		}
	}
}

// noteEffectSightings records whether the players of an origin saw the despawned objects that their effects name.
func (n *notifier) noteEffectSightings(o *origin, spawned ecs.Entity) {
	for i, credited := range o.players {
		if p := n.roster.byEntity[credited]; p != nil && p.state != away {
			n.despawned.noteSightings([]ecs.Entity{o.objects[i], spawned}, []*player{p})
		}
	}
}

// dropHiddenEffects keeps the ids of hidden objects from the players, whose clients cannot have predicted with them.
// An object that has despawned counts as it does for a notification.
func (n *notifier) dropHiddenEffects() {
	if !n.sim.HasPredictedRules() {
		return
	}
	for _, p := range n.roster.seated {
		isHidden := func(e ecs.Entity) bool { return e != ecs.None && !n.mayName(p, e) }
		p.effects = slices.DeleteFunc(p.effects, func(e Effect) bool { return isHidden(e.By) || isHidden(e.Spawned) })
	}
}

// Effects returns what the last step did on the player's behalf: the spawns, and then the notifications.
func (p *Prediction) Effects() (effects []Effect) {
	for _, spawn := range p.effects.spawns {
		effects = spawn.appendTo(effects, p.player)
	}
	for i := range p.origins {
		effects = p.origins[i].appendNotification(effects, p.player, i)
	}
	return effects
}

// RunFor is for Tickwire's own packages. A predicted system calls it before each object that it visits, so that the
// object's owner gets the credit for what the system spawns and notifies.
func (s *Simulation) RunFor(e ecs.Entity) { s.effects.runFor(e, ecs.None) }

// LeaveUnpaired is for Tickwire's own packages. It says that no client can predict a spawn that the running rule has
// just made. The spawn is then no effect, so it is not mistaken for one of the rule's other spawns.
func (s *Simulation) LeaveUnpaired(e ecs.Entity) {
	l := &s.effects
	if l.running.rule == nil {
		return
	}
	if l.unpaired == nil {
		l.unpaired = map[ecs.Entity]bool{}
	}
	l.unpaired[e] = true
}
