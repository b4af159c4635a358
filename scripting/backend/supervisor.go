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

// Supervisor runs the server.lua of each player in one room. It belongs to the goroutine that
// ticks the room.
type Supervisor struct {
	room    *systems.Room
	mail    Mail
	config  Config
	catalog catalog
	visible visibleLists
	turns   turnOrder

	seats       []*seat // in order of arrival
	byPlayer    map[ecs.Entity]*seat
	downloading []*seat // the seats that wait for chunks, in the order in which they are served
}

// A seat holds what the supervisor keeps for one player's client. The seat lasts across
// reconnects, and its rate limits last across uploads.
type seat struct {
	supervisor *Supervisor
	player     ecs.Entity

	running  *instance // the instance whose top level has finished
	starting *instance // the instance that replaces running once its own top level has finished
	uploadAt uint64    // the first tick in which the next upload may be compiled

	inputState
	fetches []modmsg.Fetch
	commands
	outbox
}

// New attaches a supervisor to a room, until the room is released. Attach the observer that puts clients'
// messages into mail before calling New, so that a message is read in the tick in which it arrives.
func New(room *systems.Room, mail Mail, config Config) *Supervisor {
	sv := &Supervisor{room: room, mail: mail, config: config.withDefaults(), byPlayer: map[ecs.Entity]*seat{}, visible: visibleLists{room: room}}
	sv.SetModules(config.Modules)
	room.SetModules(sv.step)
	room.Attach(sv)
	room.OnRelease(func() {
		for len(sv.seats) > 0 {
			sv.removeSeat(sv.seats[len(sv.seats)-1])
		}
	})
	return sv
}

// addClient makes a seat for a player's new client, and stops the scripts that the player's earlier client uploaded.
func (sv *Supervisor) addClient(player ecs.Entity) {
	if earlier := sv.byPlayer[player]; earlier != nil {
		sv.removeSeat(earlier)
	}
	s := &seat{supervisor: sv, player: player, commands: commands{limiter: ratelimit.New(sv.config.Limits)}, outbox: newOutbox()}
	sv.seats, sv.byPlayer[player] = append(sv.seats, s), s
	s.send(sv.catalog.offer)
	// A room that was restored from a save still holds the player's old input and aim, so clear them.
	s.report(errors.Join(sv.room.SetInput(player, s.input), sv.room.SetAim(player, s.aim)))
}

// receive handles an untrusted message from a player's client.
func (sv *Supervisor) receive(player ecs.Entity, topic string, data any) {
	s := sv.byPlayer[player]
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

// step runs the modules' scripts for one tick. The room calls it after Intake, and before the game's systems.
// The scripts get at most half of the tick's time.
func (sv *Supervisor) step() {
	sv.removeDeparted()
	for _, s := range sv.seats {
		s.advanceUpload()
	}
	sv.turns.run(sv.seats, sv.config.Clock, time.Second/time.Duration(2*sv.room.Config().TickRate))
	for _, s := range sv.seats {
		s.applyInput()
	}
	sv.serveChunks()
	for _, s := range sv.seats {
		s.flush()
	}
}

// Intake implements systems.Observer. It handles the new clients and the messages of this tick.
func (sv *Supervisor) Intake() {
	for _, d := range sv.mail.Received() {
		switch {
		case d.Message != nil:
			sv.receive(d.Player, d.Message.Topic, d.Message.Data)
		case d.Input == nil:
			sv.addClient(d.Player)
		case sv.byPlayer[d.Player] != nil:
			sv.byPlayer[d.Player].clientInput = *d.Input
		}
	}
}

// Observe implements systems.Observer. It queues the tick's command results and notifications,
// which the scripts get in their next turn.
func (sv *Supervisor) Observe() {
	sv.removeDeparted()
	for _, result := range sv.room.Results() {
		if s := sv.byPlayer[result.Player]; s != nil && result.Reflex {
			s.answer(result)
		}
	}
	for _, s := range sv.seats {
		clear(s.awaited)
		s.awaited = s.awaited[:0]
		for in := range s.instances {
			in.notify(sv.room.Notifications(s.player))
		}
	}
}

func (sv *Supervisor) removeDeparted() {
	for _, departure := range sv.room.Departures() {
		// If the room keeps the entities of players who leave, a player may have left and signed in again within
		// this tick.
		player := sv.room.Builtins().Player.Get(departure.Player)
		if s := sv.byPlayer[departure.Player]; s != nil && (player == nil || !player.Connected) {
			sv.removeSeat(s)
		}
	}
}

func (sv *Supervisor) removeSeat(s *seat) {
	s.stop()
	s.clientInput = components.AgentInput{}
	s.applyInput()
	isSeat := func(other *seat) bool { return other == s }
	sv.seats, sv.downloading = slices.DeleteFunc(sv.seats, isSeat), slices.DeleteFunc(sv.downloading, isSeat)
	delete(sv.byPlayer, s.player)
}

// now returns the room's time, which the rate limiters use.
func (sv *Supervisor) now() time.Time {
	return time.Unix(0, int64(sv.room.Now().Seconds*float64(time.Second)))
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
