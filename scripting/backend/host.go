package backend

import (
	"errors"
	"slices"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
	"github.com/tickwire/tickwire/systems"
)

// Host runs the server halves of one room's players. It belongs
// to the goroutine that ticks the room.
type Host struct {
	room          *systems.Room
	mail          Mail
	config        Config
	catalog       catalog
	lists         map[*ecs.Component]*list
	schemaVersion uint64 // of the components in lists

	seats    []*seat // in order of arrival
	byPlayer map[ecs.Entity]*seat

	line        []*instance // this tick's order of turns
	turns       uint64      // how many there have been
	downloading []*seat     // the next to be served comes first
}

// A seat is one client's standing with the host. It lasts across reconnects, and its
// limits last across uploads.
type seat struct {
	host   *Host
	player ecs.Entity

	running  *instance // its top level has run to the end
	starting *instance // it replaces running once that is true of it too
	uploadAt uint64    // the first tick in which the next upload may be compiled

	steering
	fetches []modmsg.Fetch
	commands
	outbox
}

// New attaches a host to a room, until the room's Release. The observer that fills the
// mail must be attached first, so that a message is read in the tick in which it arrives.
func New(room *systems.Room, mail Mail, config Config) *Host {
	h := &Host{room: room, mail: mail, config: config.withDefaults(), byPlayer: map[ecs.Entity]*seat{}, lists: map[*ecs.Component]*list{}}
	h.SetModules(config.Modules)
	room.SetModules(h.step)
	room.Attach(observer{h})
	room.OnRelease(func() {
		for len(h.seats) > 0 {
			h.vacate(h.seats[len(h.seats)-1])
		}
	})
	return h
}

// addClient seats a player's new client, and ends what the player's earlier client started.
func (h *Host) addClient(player ecs.Entity) {
	if earlier := h.byPlayer[player]; earlier != nil {
		h.vacate(earlier)
	}
	s := &seat{host: h, player: player, commands: commands{allowance: ratelimit.New(h.config.Limits)}, outbox: newOutbox()}
	h.seats, h.byPlayer[player] = append(h.seats, s), s
	s.send(h.catalog.offer)
	// A restored room still holds what the modules asked for before.
	s.report(errors.Join(h.room.SetInput(player, s.input), h.room.SetAim(player, s.aim)))
}

// receive takes a message from a player's client, and trusts nothing in it.
func (h *Host) receive(player ecs.Entity, topic string, data any) {
	s := h.byPlayer[player]
	if s == nil {
		return
	}
	message, err := modmsg.ParseUp(topic, data)
	switch m := message.(type) {
	case modmsg.Start:
		s.upload(m)
	case modmsg.Stop:
		s.stop()
	case modmsg.Table:
		s.deliver(m)
	case modmsg.Input:
		s.takeInput(m)
	case modmsg.Fetch:
		s.fetch(m)
	default:
		s.reject(topic, data, err)
	}
}

// step is the second of a tick.
func (h *Host) step() {
	h.vacateDeparted()
	for _, s := range h.seats {
		s.advanceUpload()
	}
	h.takeTurns()
	for _, s := range h.seats {
		s.steer()
	}
	h.serveChunks()
	for _, s := range h.seats {
		s.flush()
	}
}

// observer keeps the ends of a tick out of the host's own methods.
type observer struct{ *Host }

func (o observer) Intake() {
	for _, d := range o.mail.Received() {
		if d.Message == nil {
			o.addClient(d.Player)
		} else {
			o.receive(d.Player, d.Message.Topic, d.Message.Data)
		}
	}
}

// Observe only queues: the scripts hear of it in their next turn.
func (o observer) Observe() {
	o.vacateDeparted()
	for _, result := range o.room.Results() {
		if s := o.byPlayer[result.Player]; s != nil && result.Reflex {
			s.answer(result)
		}
	}
	for _, s := range o.seats {
		clear(s.awaited)
		s.awaited = s.awaited[:0]
		for in := range s.instances {
			in.notify(o.room.Notifications(s.player))
		}
	}
}

func (h *Host) vacateDeparted() {
	for _, departure := range h.room.Departures() {
		// A kept player may have left and signed in again within the tick.
		player := h.room.Builtins().Player.Get(departure.Player)
		if s := h.byPlayer[departure.Player]; s != nil && (player == nil || !player.Connected) {
			h.vacate(s)
		}
	}
}

func (h *Host) vacate(s *seat) {
	s.stop()
	s.client = components.AgentInput{}
	s.steer()
	isIt := func(other *seat) bool { return other == s }
	h.seats, h.downloading = slices.DeleteFunc(h.seats, isIt), slices.DeleteFunc(h.downloading, isIt)
	delete(h.byPlayer, s.player)
}

// now is the room's time, by which rates are limited.
func (h *Host) now() time.Time {
	return time.Unix(0, int64(h.room.Now().Seconds*float64(time.Second)))
}

func (s *seat) instances(yield func(*instance) bool) {
	if s.running != nil && !yield(s.running) {
		return
	}
	if s.starting != nil {
		yield(s.starting)
	}
}

func (s *seat) stop() {
	for in := range s.instances {
		in.end()
	}
}
