package client

import (
	"fmt"

	"github.com/tickwire/tickwire/internal/wire"
)

const (
	// acksPerSecond is well within the lag that a server allows, at a fraction of a packet a tick.
	acksPerSecond = 4
	// maxMismatches in a row, without a good checksum's time between them, mean that asking again will not help.
	maxMismatches = 5
	goodTicks     = 100
	// maxHeldBytes bounds the notifications that wait for a keyframe to become whole, and
	// the messages that wait for the server.
	maxHeldBytes = 16 << 20
)

// inbox is what the client keeps between frames.
type inbox struct {
	acked      uint64
	current    bool                // the replica shows the last frame
	held       []wire.Notification // until the replica shows their tick
	heldBytes  int                 // as they travel
	notified   uint64              // the notifications that frames have held or counted, as in a Welcome
	mismatches int                 // recent ones
	wrongAt    uint64              // the tick of the last
}

// handle deals with what the background has found, and reports whether the replica has moved on.
func (c *Client) handle(e event) (moved bool) {
	switch {
	case e.frame != nil:
		defer e.release()
		if wire.TypeOf(e.frame) == wire.TypeMessage {
			c.takeMessage(e.frame)
			return false
		}
		return c.take(e.frame)
	case e.connection != nil:
		c.greet(e.connection)
	case e.final:
		c.releaseHeld() // no frame will come that shows their tick
		c.end(e.err)
	default:
		c.dropUplink()
		c.config.Logger.Warn("the connection is lost; reconnecting", "cause", e.err.Error())
		c.tell(Reconnecting)
	}
	return false
}

func (c *Client) greet(conn *connection) {
	earlier, earlierSession := c.welcome, c.session
	c.adopt(conn).abandon()
	if !c.joined {
		return
	}
	c.stats.Reconnects++
	if c.runner != nil && (!c.welcome.Resumed || c.welcome.Run != earlier.Run) {
		c.runner.Rejoined()
	}
	if c.welcome.Resume == earlier.Resume {
		c.tell(Resumed)
	} else {
		c.tell(Rejoined)
	}
	if to := conn.welcome.Rollback; to != nil {
		c.tellRollback(c.journal.rollBack(*to, earlierSession))
	}
}

// adopt starts writing to a connection. If that begins a new session, it returns
// the commands of the old one. It runs no callback.
func (c *Client) adopt(conn *connection) (orphans outbox) {
	c.dropUplink()
	if w := conn.welcome; w.Resume == c.welcome.Resume && w.Run == c.welcome.Run && w.Notified > c.notified {
		c.stats.DroppedNotifications += w.Notified - c.notified // they were under way when the connection broke
	}
	c.notified = conn.welcome.Notified
	if conn.session != c.session {
		orphans = c.takeOutbox()
		c.stats.DroppedNotifications += uint64(len(c.held))
		c.session, c.pace = conn.session, newPace(conn.welcome.Limits)
		c.held, c.heldBytes, c.mail = nil, 0, mail{onMessage: c.onMessage}
	}
	c.welcome, c.acked = conn.welcome, 0
	c.uplink = newUplink(conn, c.pace, c.backlog())
	c.background.Go(c.uplink.run)
	return orphans
}

func (c *Client) tell(status Status) {
	if c.config.OnStatus != nil && c.joined && c.err == nil {
		c.config.OnStatus(status)
	}
}

func (c *Client) dropUplink() {
	if c.uplink != nil {
		c.written = max(c.written, c.uplink.stop())
		c.uplink = nil
	}
}

// take applies a keyframe or a batch. Results and notifications are passed on only
// once the replica shows the state that goes with them.
func (c *Client) take(frame []byte) (moved bool) {
	c.stats.Bytes += uint64(len(frame))
	sent := c.last // the replica's handlers may send more
	report, err := c.replica.Apply(frame)
	switch {
	case c.err != nil: // a handler has closed the client
	case report.Commands > sent:
		c.end(fmt.Errorf("%w: the server answers command %d, but only %d were sent", wire.ErrMalformed, report.Commands, sent))
	case err != nil:
		c.mismatch(report.Tick, err)
	}
	if c.err != nil {
		return false
	}
	if report.Verified {
		c.stats.Checksums++
	}
	c.current = report.Current
	c.uplink.conn.loaded.Store(report.Current)
	c.noteResults(report)
	c.hold(report)
	if report.WantsAck || report.Tick >= c.acked+uint64(c.welcome.TickRate/acksPerSecond) {
		c.acked = report.Tick
		c.uplink.acknowledge(report.Tick)
		c.acknowledgeMessages()
	}
	if report.Current {
		c.finishCommands()
		c.passNotifications()
	}
	return report.Current
}

// mismatch asks for a keyframe. A frame whose header made no sense has no tick, and
// may have held results, so there is no going on from it.
func (c *Client) mismatch(tick uint64, cause error) {
	if tick > c.wrongAt+goodTicks {
		c.mismatches = 0
	}
	c.stats.Mismatches++
	c.mismatches, c.wrongAt = c.mismatches+1, tick
	if tick == 0 || c.mismatches == maxMismatches {
		c.end(fmt.Errorf("the server's frames cannot be followed: %w", cause))
		return
	}
	c.config.Logger.Error("the replica has gone wrong; asking for a keyframe", "cause", cause.Error())
	c.uplink.send(0, []byte{byte(wire.TypeResync)})
}

func (c *Client) hold(report wire.Report) {
	c.stats.DroppedNotifications += report.Dropped
	c.notified += report.Dropped + uint64(len(report.Notifications))
	for _, n := range report.Notifications {
		if !report.Current {
			if c.heldBytes += len(n.Append(nil)); c.heldBytes > maxHeldBytes {
				c.stats.DroppedNotifications++
				continue
			}
		}
		c.held = append(c.held, n)
	}
}

// passNotifications keeps them until the replica shows their tick, and until Join has returned.
func (c *Client) passNotifications() {
	if c.current {
		c.releaseHeld()
	}
}

func (c *Client) releaseHeld() {
	if !c.joined {
		return
	}
	held := c.held
	c.held, c.heldBytes = nil, 0
	for _, n := range held {
		if c.runner != nil {
			c.runner.Notify(n.Name, n.Entity, n.Data)
		}
		if c.config.OnNotification != nil && c.err == nil {
			c.config.OnNotification(Notification(n))
		}
	}
}
