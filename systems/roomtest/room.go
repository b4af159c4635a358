package roomtest

import (
	"cmp"
	"fmt"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

// Room is a room of a Server. Its methods that return an error also return the failure of any rule that they run.
type Room struct {
	*systems.Room
	server *Server

	users    map[ecs.Entity]User
	arrivals map[ecs.Entity]Arrival // by what the player was in this room
	heard    map[ecs.Entity][]systems.Notification
	waiting  map[uint64]func(refusal error) // by the sequence number of a request
	sent     uint64
}

func newRoom(s *Server, room *systems.Room) *Room {
	r := &Room{
		Room: room, server: s, users: map[ecs.Entity]User{}, arrivals: map[ecs.Entity]Arrival{},
		heard: map[ecs.Entity][]systems.Notification{}, waiting: map[uint64]func(error){},
	}
	room.Faults().Watch(func(fault systems.Fault) { s.fail(fault) })
	room.Attach(listener{r})
	return r
}

func (r *Room) isRunning() bool {
	_, closed := r.Closed()
	return !closed
}

// Tick runs one tick, and delivers what has left the room.
func (r *Room) Tick() error {
	if reason, closed := r.Closed(); closed {
		return cmp.Or(r.server.settle(r), fmt.Errorf("the room %s has closed: %s", r.Config().Name, reason))
	}
	err := r.Room.Tick()
	return cmp.Or(r.server.settle(r), err)
}

// Join lets a user in with its profile. If the user is turned away, the error is a systems.Refusal.
func (r *Room) Join(user User) (ecs.Entity, error) {
	player, err := r.server.admit(r, user, nil, false)
	return player, cmp.Or(r.server.settle(r), err)
}

// Leave makes a player leave, and stores its profile.
func (r *Room) Leave(player ecs.Entity) error {
	r.Room.Leave(player)
	return r.server.settle(r)
}

// Disconnect loses a player's connection.
func (r *Room) Disconnect(player ecs.Entity) error {
	r.Room.Disconnect(player)
	return r.server.settle(r)
}

// Reconnect brings a player back. If the player is turned away, the error is a systems.Refusal.
func (r *Room) Reconnect(player ecs.Entity) error {
	err := r.Room.Reconnect(player)
	return cmp.Or(r.server.settle(r), err)
}

// Request sends a player's command. The tick that runs it calls done, unless that is nil, with nil or a
// systems.Refusal.
func (r *Room) Request(player ecs.Entity, name string, params ecs.Fields, done func(refusal error)) {
	r.sent++
	r.waiting[r.sent] = done
	r.Submit(player, systems.Request{Name: name, Params: params, Sequence: r.sent})
}

// Heard returns the notifications that a player has got in this room, oldest first.
func (r *Room) Heard(player ecs.Entity) []systems.Notification { return r.heard[player] }

// Follow returns where a player's move from this room has led. It fails if the player has not been moved, or
// if no room would take it.
func (r *Room) Follow(player ecs.Entity) (Arrival, error) {
	arrival, wasMoved := r.arrivals[player]
	switch {
	case !wasMoved:
		return arrival, fmt.Errorf("the room %s has not moved %.64q; a move happens at the end of a tick", r.Config().Name, r.users[player].Name)
	case arrival.Room == nil:
		return arrival, fmt.Errorf("no room would take %.64q: %w", r.users[player].Name, arrival.Refusal)
	}
	return arrival, nil
}

// A listener takes the place of a room's clients at the end of each tick.
type listener struct{ room *Room }

func (listener) Intake() {}

func (l listener) Observe() {
	r := l.room
	for _, result := range r.Results() {
		if done := r.waiting[result.Sequence]; done != nil {
			done(result.Err)
		}
		delete(r.waiting, result.Sequence)
	}
	for _, player := range r.Players() {
		l.hear(player, r.Notifications(player))
	}
	for _, departure := range r.Departures() {
		l.hear(departure.Player, departure.Heard)
	}
}

func (l listener) hear(player ecs.Entity, notifications []*systems.Notification) {
	for _, n := range notifications {
		l.room.heard[player] = append(l.room.heard[player], *n)
	}
}
