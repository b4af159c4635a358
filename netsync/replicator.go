package netsync

import (
	"math/rand/v2"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/tickets"
	"github.com/tickwire/tickwire/systems"
)

// Replicator connects one room to its clients, by running its parts at the two ends of each
// tick. Except where a part says otherwise, only the goroutine that ticks the room may use them.
type Replicator struct {
	Lobby    *Lobby
	Sessions *Sessions
	Sender   *Sender
	Nodes    *NodeList

	mail      *Mail
	history   *history
	admission *admission
	intake    *intake
}

// New attaches a replicator to a room.
func New(room *systems.Room, config Config) *Replicator {
	env := &environment{room: room, config: config.withDefaults()}
	sessions := &Sessions{environment: env, byPlayer: map[ecs.Entity]*session{}, byToken: map[tokenHash]*session{}}
	sessions.transfers = &transfers{environment: env, byToken: map[tokenHash]*transfer{}}
	arrivals := &arrivals{environment: env, players: map[tickets.ID]ecs.Entity{}}
	mail, nodes := &Mail{sessions: sessions}, &NodeList{sessions: sessions}
	history := &history{epoch: uint64(rand.Uint32())}
	r := &Replicator{
		Lobby:     &Lobby{stats: env.config.Stats, maxFrame: maxFrame(env.config.Limits)},
		Sessions:  sessions,
		Sender:    &Sender{environment: env, sessions: sessions, history: history, encoded: map[*systems.Notification][]byte{}},
		Nodes:     nodes,
		mail:      mail,
		history:   history,
		admission: &admission{environment: env, sessions: sessions, mail: mail, nodes: nodes, history: history, arrivals: arrivals, run: rand.Uint64()},
		intake:    &intake{environment: env, sessions: sessions, mail: mail},
	}
	room.Attach(r)
	return r
}

// Intake brings in what clients have sent, and then admits the clients that are waiting.
// The room calls it at the start of each tick.
func (r *Replicator) Intake() {
	r.Sessions.disconnectRestored()
	r.intake.run()
	for _, link := range r.Lobby.take() {
		r.admission.admit(link)
	}
}

// Observe sends the outcome of a tick to the clients. The room calls it at the end of each tick.
func (r *Replicator) Observe() {
	r.mail.received = nil
	r.Sender.encodeChanges()
	r.intake.collectRefusals()
	r.Sessions.endDeparted(r.Sender.sendFinalBatch)
	r.Sessions.transfers.attend()
	r.Sender.sendBatches()
}

// OpenMail returns the room's mail. Until the first call, clients' messages are refused.
func (r *Replicator) OpenMail() *Mail {
	r.mail.isOpen = true
	return r.mail
}

// Close tells every client that the room has ended, and refuses clients that come later.
func (r *Replicator) Close(reason string) {
	r.Sessions.transfers.forward()
	r.end(wire.Close{Code: wire.CloseShutdown, Reason: reason})
}

// Suspend is like Close for a room that will be restored, so its clients keep dialing.
func (r *Replicator) Suspend(reason string) {
	r.end(wire.Close{Code: wire.CloseSuspended, Reason: reason})
}

func (r *Replicator) end(closing wire.Close) {
	r.Lobby.close(closing)
	r.Sessions.transfers.end(closing)
	for _, s := range r.Sessions.list {
		r.Sessions.detach(s, &closing)
	}
}

// An environment is what the parts of a replicator share: the room and the settings.
type environment struct {
	room   *systems.Room
	config Config
	times  tickTimes
}

// tick returns the number of the room's current tick.
func (e *environment) tick() uint64 { return e.room.Now().Number }

// duration converts a number of ticks to room time.
func (e *environment) duration(ticks uint64) time.Duration {
	return time.Duration(ticks) * time.Second / time.Duration(e.room.Config().TickRate)
}

func (e *environment) log(s *session, message string, attributes ...any) {
	e.config.Logger.Info(message, append([]any{"player", s.player, "name", s.name}, attributes...)...)
}
