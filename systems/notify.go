package systems

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// Notification is an event for clients. Its data is plain, as for Emit, with nil
// for each entity that the recipient does not see.
type Notification struct {
	Name   string
	Entity ecs.Entity // what it is about, or None
	Data   any
}

// A letter is a notification whose recipients are not yet known.
type letter struct {
	*Notification
	to       ecs.Entity   // one player, or None for all
	required []ecs.Entity // a recipient sees all of these
	named    []ecs.Entity // the entities in the data
}

// NotifyAbout sends an event to the clients that see an entity at the end of this tick.
// If it has despawned by then, those hear who saw it last, and those who would have
// seen it as it was at this call, unless a visibility rule applies to it.
func (r *Room) NotifyAbout(about ecs.Entity, name string, data any) error {
	return r.post(letter{Notification: &Notification{name, about, data}, required: []ecs.Entity{about}})
}

// NotifyAll sends an event to every client.
func (r *Room) NotifyAll(name string, data any) error {
	return r.post(letter{Notification: &Notification{Name: name, Data: data}})
}

// NotifyOne sends an event to one player's client.
func (r *Room) NotifyOne(player ecs.Entity, name string, data any) error {
	if r.byEntity[player] == nil {
		return fmt.Errorf("notification %q: %w", name, errNotPlayer)
	}
	return r.post(letter{Notification: &Notification{Name: name, Data: data}, to: player})
}

// announce tells of a command that has run, to those who see all its entities.
func (r *Room) announce(name string, params ecs.Fields) error {
	err := r.NotifyAll(name, params)
	if err == nil {
		posted := &r.letters[len(r.letters)-1]
		posted.required = posted.named
	}
	return err
}

func (r *Room) post(l letter) (err error) {
	if err := r.checkThawed("send a notification"); err != nil {
		return err
	}
	switch {
	case len(l.Name) > ecs.MaxStringBytes:
		return fmt.Errorf("the name of a notification has at most %d bytes", ecs.MaxStringBytes)
	case len(r.letters) >= r.config.MaxWaitingEvents:
		return fmt.Errorf("notification %q: too many are waiting: the limit is %d", l.Name, r.config.MaxWaitingEvents)
	}
	if l.Data, err = payload.Copy(l.Data); err == nil {
		err = r.waiting.Take(waitingBytes(l.Name, l.Data))
	}
	if err != nil {
		return fmt.Errorf("notification %q: %w", l.Name, err)
	}
	l.named = payload.AppendEntities(nil, l.Data)
	r.trace(l.required)
	r.trace(l.named)
	ecs.Remember(r.world.Journal(), &r.letters)
	r.letters = append(r.letters, l)
	return nil
}

// Notifications returns what a player has heard at the end of the last tick. The slice is
// valid until the next tick. Players who hear the same thing get the same pointer.
func (r *Room) Notifications(player ecs.Entity) []*Notification {
	if p := r.byEntity[player]; p != nil {
		return p.inbox
	}
	return nil
}

func (r *Room) deliverNotifications() {
	for _, l := range r.letters {
		if l.to == ecs.None {
			for _, p := range r.present {
				r.deliver(l, p)
			}
		} else if p := r.byEntity[l.to]; p != nil {
			r.deliver(l, p)
		}
	}
	clear(r.letters)
	r.witnesses.forget()
	r.letters = r.letters[:0]
}

func (r *Room) deliver(l letter, p *player) {
	sees := func(e ecs.Entity) bool { return r.mayHearOf(p, e) }
	if p.state == away || !all(l.required, sees) {
		return
	}
	p.inbox = append(p.inbox, l.masked(sees))
}

// lastWords returns what a player who is leaving hears of the letters so far. It gets no
// view of this tick, so it sees no entity but itself.
func lastWords(letters []letter, player ecs.Entity) (heard []*Notification) {
	sees := func(e ecs.Entity) bool { return e == player }
	for _, l := range letters {
		if (l.to == ecs.None || l.to == player) && all(l.required, sees) {
			heard = append(heard, l.masked(sees))
		}
	}
	return heard
}

// masked returns the notification with nil for the entities that a recipient does not see.
func (l letter) masked(sees func(ecs.Entity) bool) *Notification {
	if all(l.named, sees) {
		return l.Notification
	}
	return &Notification{l.Name, l.Entity, payload.Mask(l.Data, sees)}
}

func all(entities []ecs.Entity, holds func(ecs.Entity) bool) bool {
	for _, e := range entities {
		if !holds(e) {
			return false
		}
	}
	return true
}

func (r *Room) emptyInboxes() {
	for _, p := range r.present {
		clear(p.inbox)
		p.inbox = p.inbox[:0]
	}
}
