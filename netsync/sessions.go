package netsync

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/systems"
)

// Sessions is the table of a room's sessions, and of the connections that they have.
type Sessions struct {
	*environment
	list     []*session // in order of joining, which is also the order in which commands run
	byPlayer map[ecs.Entity]*session
	byToken  map[tokenHash]*session
	restored []ecs.Entity // the players from a save, whom the first tick marks as disconnected

	transfers *transfers
}

// Connection describes a player's current connection.
type Connection struct {
	// Lag is the room time between the last tick that the client has acknowledged and the last
	// tick that it was sent. Clients acknowledge only a few times a second, which adds to the lag.
	Lag                      time.Duration
	Behind                   bool // The client gets no frames until it has caught up.
	BytesSent, BytesReceived uint64
	RoundTrip                time.Duration // 0 until the first acknowledgement
	LateInputs               uint64        // the commands and inputs that have arrived after their tick
	Corrections              uint64        // the ticks that the client says it has predicted wrongly, since it joined
}

// Connection returns a player's connection, or false if the player has none.
func (t *Sessions) Connection(player ecs.Entity) (Connection, bool) {
	s := t.byPlayer[player]
	if s == nil || s.link == nil {
		return Connection{}, false
	}
	l := s.link
	l.mutex.Lock()
	defer l.mutex.Unlock()
	c := Connection{Lag: t.duration(s.sent - s.acked), Behind: s.behind, BytesSent: l.bytesOut, BytesReceived: l.bytesIn}
	c.RoundTrip, c.LateInputs, c.Corrections = s.timing.latency.RoundTrip, s.timing.late, s.corrections
	return c, !l.input.lost && !l.input.goodbye
}

// KeepAlive tells the clients of a room that is not ticking that the server is still there.
// It also sends on the clients whose moves have been delivered. Call it at least once a second.
func (t *Sessions) KeepAlive() {
	_, hasClosed := t.room.Closed() // A room that does not tick is paused, unless it has closed.
	for _, s := range t.list {
		if s.link != nil {
			s.link.keepAlive(!hasClosed)
		}
	}
	t.transfers.attend()
}

func (t *Sessions) add(s *session) {
	t.list = append(t.list, s)
	t.byPlayer[s.player], t.byToken[s.token] = s, s
}

func (t *Sessions) changeToken(s *session, token tokenHash) {
	delete(t.byToken, s.token)
	s.token, t.byToken[token] = token, s
}

// attach gives a session a new connection, which starts with a keyframe.
func (t *Sessions) attach(s *session, link *Link) {
	s.link, s.viewer, s.flow = link, nil, newFlow(t.tick())
	s.held, s.timing = holdQueue{}, timing{override: s.timing.override}
	for i := range s.refusals {
		s.refusals[i].sentAt = 0
	}
	t.config.Stats.Clients.Add(1)
}

// detach ends a session's connection, if there is any. Unless closing is nil, it is sent as the last frame.
func (t *Sessions) detach(s *session, closing *wire.Close) {
	if link := t.takeLink(s); link != nil {
		link.end(closing)
	}
}

// takeLink takes a session's link from it, and leaves the link open. It returns nil if there is none.
func (t *Sessions) takeLink(s *session) (link *Link) {
	if link = s.link; link != nil {
		s.link, s.viewer = nil, nil
		t.config.Stats.Clients.Add(-1)
	}
	return link
}

// disconnect ends a session's connection. The player stays in the room for a while, so that the client can reconnect.
func (t *Sessions) disconnect(s *session, closing *wire.Close) {
	t.detach(s, closing)
	t.room.Disconnect(s.player)
	if closing == nil {
		t.log(s, "a player has lost its connection")
		return
	}
	t.config.Stats.DroppedClients.Add(1)
	t.config.Logger.Warn("a client was dropped", "player", s.player, "name", s.name, "reason", closing.Reason)
}

func (t *Sessions) disconnectRestored() {
	for _, player := range t.restored {
		t.room.Disconnect(player)
	}
	t.restored = nil
}

func (t *Sessions) end(s *session, closing wire.Close) {
	t.detach(s, &closing)
	t.list = slices.DeleteFunc(t.list, func(other *session) bool { return other == s })
	delete(t.byPlayer, s.player)
	delete(t.byToken, s.token)
}

// depart ends the session of a player who has left. If the player has moved, its client waits to be sent on.
func (t *Sessions) depart(s *session, departure systems.Departure) {
	closing := wire.Close{Code: wire.CloseLeft, Reason: departure.Reason}
	switch move := departure.Move; {
	case move == nil || s.leaving:
	case s.link != nil && !s.link.followsMoves:
		closing = cannotFollow(move.To)
	default:
		t.transfers.begin(s.token, t.takeLink(s), departure.MoveKey, *move)
	}
	t.end(s, closing)
}

// endDeparted ends the sessions of the players who have left the room in this tick.
func (t *Sessions) endDeparted(sendFinalBatch func(*session, []*systems.Notification)) {
	for _, departure := range t.room.Departures() {
		s, player := t.byPlayer[departure.Player], t.room.Builtins().Player.Get(departure.Player)
		// In a room that keeps its players, one may have left and signed in again within the tick.
		if s != nil && (s.leaving || player == nil || !player.Connected) {
			sendFinalBatch(s, departure.Heard)
			t.depart(s, departure)
			t.log(s, "a player has left", "reason", departure.Reason)
		}
	}
}
