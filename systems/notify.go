package systems

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// Notification is an event for clients. Its data has the values that Emit takes, with nil
// in place of each entity that the recipient does not see. It has three fields:
//
//	Name   string
//	Entity ecs.Entity // what the notification is about, or None
//	Data   any
type Notification = payload.Notification

// A pendingNotification waits for the end of the tick, when the views say who receives it.
type pendingNotification struct {
	*Notification
	to       ecs.Entity   // one player, or None for all players
	required []ecs.Entity // a recipient has to see all of these
	named    []ecs.Entity // the entities in the data
	origin   origin
}

// A notifier collects a tick's notifications, and delivers each to the players who may hear it.
type notifier struct {
	sim    *Simulation
	roster *roster

	pending   []pendingNotification
	despawned despawnedLog
}

// NotifyAbout sends an event to the clients that see an entity at the end of this tick. If the entity has
// despawned by then, the event goes to the players who last saw the entity. Unless a visibility rule applies to
// the entity, the event also goes to the players who would have seen the entity as it was when Despawn was
// called.
func (s *Simulation) NotifyAbout(about ecs.Entity, name string, data any) error {
	return s.notify(pendingNotification{Notification: &Notification{Name: name, Entity: about, Data: data}, required: []ecs.Entity{about}})
}

// NotifyAll sends an event to every client.
func (s *Simulation) NotifyAll(name string, data any) error {
	return s.notify(pendingNotification{Notification: &Notification{Name: name, Data: data}})
}

// NotifyOne sends an event to one player's client.
func (s *Simulation) NotifyOne(player ecs.Entity, name string, data any) error {
	if player == ecs.None {
		return fmt.Errorf("notification %q: %w", name, errNotPlayer)
	}
	return s.notify(pendingNotification{Notification: &Notification{Name: name, Data: data}, to: player})
}

// Notifications returns the notifications delivered to a player at the end of the last tick. The slice is valid
// until the next tick. Players who get the same notification with the same data get the same pointer.
func (n *notifier) Notifications(player ecs.Entity) []*Notification {
	if p := n.roster.byEntity[player]; p != nil {
		return p.notifications
	}
	return nil
}

// announce sends a notification about a command that has run. Only the players who see every entity in the
// command's parameters get it.
func (n *notifier) announce(name string, params ecs.Fields) error {
	err := n.sim.NotifyAll(name, params)
	if err == nil {
		added := &n.pending[len(n.pending)-1]
		added.required = added.named
	}
	return err
}

func (s *Simulation) notify(note pendingNotification) (err error) {
	if err := checkNotFrozen(s.world, "send a notification"); err != nil {
		return err
	}
	if len(note.Name) > ecs.MaxStringBytes {
		return fmt.Errorf("the name of a notification has at most %d bytes", ecs.MaxStringBytes)
	}
	note.origin = s.effects.originOf(cmp.Or(note.Entity, note.to))
	if note.Data, err = s.copyPayload(note.Name, note.Data); err == nil {
		err = s.extension.queueNotification(note)
	}
	if err != nil {
		return fmt.Errorf("notification %q: %w", note.Name, err)
	}
	return nil
}

func (n *notifier) queueNotification(note pendingNotification) error {
	switch limit := n.sim.config.MaxWaitingEvents; {
	case note.to != ecs.None && n.roster.byEntity[note.to] == nil:
		return errNotPlayer
	case len(n.pending) >= limit:
		return fmt.Errorf("too many are waiting: the limit is %d", limit)
	}
	note.named = payload.AppendEntities(nil, note.Data)
	n.despawned.trace(note.required...)
	n.despawned.trace(note.named...)
	ecs.Remember(n.sim.world.Journal(), &n.pending)
	n.pending = append(n.pending, note)
	return nil
}

func (n *notifier) notificationBytes() (bytes int64) {
	for _, note := range n.pending {
		bytes += queuedBytes(note.Name, note.Data)
	}
	return bytes
}

// noteLastSightings records who saw the despawned entities that pending notifications and effects mention. Call it
// before updating the views, because an update drops despawned entities.
func (n *notifier) noteLastSightings() {
	for _, note := range n.pending {
		n.despawned.noteSightings(note.required, n.roster.seated)
		n.despawned.noteSightings(note.named, n.roster.seated)
		n.noteEffectSightings(&note.origin, ecs.None)
	}
	for _, spawn := range n.sim.effects.spawns {
		n.noteEffectSightings(&spawn.origin, spawn.entity)
	}
}

// mayName reports whether a player may be told an entity's id. The views must be up to date.
func (n *notifier) mayName(p *player, e ecs.Entity) bool {
	return p.view.Sees(e) || n.despawned.wasSeenBy(p, e)
}

// deliver hands the pending notifications to their recipients. The views must be up to date.
func (n *notifier) deliver() {
	n.deliverSpawns()
	for _, note := range n.pending {
		if note.to == ecs.None {
			for _, p := range n.roster.seated {
				n.deliverTo(p, note)
			}
		} else if p := n.roster.byEntity[note.to]; p != nil && p.state != away {
			n.deliverTo(p, note)
		}
	}
	n.dropHiddenEffects()
	n.pending = slices.Delete(n.pending, 0, len(n.pending))
	n.despawned.reset()
}

func (n *notifier) deliverTo(p *player, note pendingNotification) {
	sees := func(e ecs.Entity) bool { return n.mayName(p, e) }
	if all(note.required, sees) {
		p.effects = note.origin.appendNotification(p.effects, p.entity, len(p.notifications))
		p.notifications = append(p.notifications, note.masked(sees))
	}
}

func (n *notifier) clearDelivered() {
	for _, p := range n.roster.seated {
		p.notifications, p.effects = slices.Delete(p.notifications, 0, len(p.notifications)), p.effects[:0]
	}
}

// pendingFor returns the pending notifications for a player who is leaving. That player's view is not updated in
// this tick, so the player counts as seeing only its own entity.
func (n *notifier) pendingFor(player ecs.Entity) (heard []*Notification) {
	sees := func(e ecs.Entity) bool { return e == player }
	for _, note := range n.pending {
		if (note.to == ecs.None || note.to == player) && all(note.required, sees) {
			heard = append(heard, note.masked(sees))
		}
	}
	return heard
}

// masked returns the notification with nil in place of the entities that a recipient does not see.
func (note pendingNotification) masked(sees func(ecs.Entity) bool) *Notification {
	if all(note.named, sees) {
		return note.Notification
	}
	return &Notification{Name: note.Name, Entity: note.Entity, Data: payload.Mask(note.Data, sees)}
}

func all(entities []ecs.Entity, holds func(ecs.Entity) bool) bool {
	return !slices.ContainsFunc(entities, func(e ecs.Entity) bool { return !holds(e) })
}
