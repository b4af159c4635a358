package netsync

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/internal/encoder"
)

// Connection describes a player's present connection.
type Connection struct {
	// Lag is the room time from the last tick that the client has acknowledged to the last
	// that it was sent. Clients acknowledge only a few times a second, which adds to it.
	Lag                      time.Duration
	Behind                   bool // it gets nothing until it has caught up
	BytesSent, BytesReceived uint64
}

// Connection returns a player's connection, or false if it has none.
func (r *Replicator) Connection(player ecs.Entity) (Connection, bool) {
	s := r.byPlayer[player]
	if s == nil || s.link == nil {
		return Connection{}, false
	}
	l := s.link
	l.mutex.Lock()
	defer l.mutex.Unlock()
	c := Connection{Lag: r.ticks(s.sent - s.acked), Behind: s.paused, BytesSent: l.bytesOut, BytesReceived: l.bytesIn}
	return c, !l.input.lost && !l.input.goodbye
}

// SetMetered starts or ends the count that ComponentBits returns.
func (r *Replicator) SetMetered(metered bool) {
	if !metered {
		r.meter = nil
	} else if r.meter == nil {
		r.meter = new(encoder.Meter)
	}
}

// ComponentBits returns, by component id, the bits that updates have taken since
// SetMetered, for all clients together and before compression.
func (r *Replicator) ComponentBits() []uint64 {
	if r.meter == nil {
		return nil
	}
	return slices.Clone(r.meter[:len(r.room.World().Components())])
}
