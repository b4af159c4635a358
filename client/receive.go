package client

import (
	"fmt"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/replica"
)

const (
	// acksPerSecond is well within the lag that a server allows, at a fraction of a packet a tick.
	acksPerSecond = 4
	// maxMismatches in a row, without a good checksum's time between them, mean that asking again will not help.
	maxMismatches = 5
	goodTicks     = 100
	// maxHeldNotifications bounds those that wait for a keyframe to become whole.
	maxHeldNotifications = 100_000
)

// inbox is what the client keeps between frames.
type inbox struct {
	acked      uint64
	held       []replica.Notification // until the replica shows their tick
	mismatches int                    // recent ones
	wrongAt    uint64                 // the tick of the last
}

// handle deals with what the background has found, and reports whether the replica has moved on.
func (c *Client) handle(e event) (moved bool) {
	switch {
	case e.frame != nil:
		return c.take(e.frame)
	case e.connection != nil:
		c.greet(e.connection)
	case e.final:
		c.end(e.err)
	default:
		c.dropUplink()
		c.config.Logger.Warn("the connection is lost; reconnecting", "cause", e.err.Error())
		c.tell(Reconnecting)
	}
	return false
}

func (c *Client) greet(conn *connection) {
	isFirst := c.welcome.Resume == ""
	c.welcome, c.acked = conn.welcome, 0
	if !c.welcome.Resumed {
		c.held = nil
		c.startSession()
	}
	if c.err != nil { // a command's callback has closed the client
		return
	}
	up := newUplink(conn, c.pace, c.backlog())
	c.uplink = up
	c.background.Go(up.run)
	if isFirst {
		return
	}
	if c.stats.Reconnects++; c.welcome.Resumed {
		c.tell(Resumed)
	} else {
		c.tell(Rejoined)
	}
}

func (c *Client) tell(status Status) {
	if c.config.OnStatus != nil {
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
	report, err := c.replica.Apply(frame)
	if err != nil {
		c.mismatch(report.Tick, err)
	}
	if c.err != nil {
		return false
	}
	c.line.loading.Store(!report.Current)
	c.noteResults(report)
	c.hold(report)
	if report.WantsAck || report.Tick >= c.acked+uint64(c.welcome.TickRate/acksPerSecond) {
		c.acked = report.Tick
		c.uplink.acknowledge(report.Tick)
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
	if c.uplink != nil {
		c.uplink.send(0, []byte{byte(wire.TypeResync)})
	}
}

func (c *Client) hold(report replica.Report) {
	kept := min(len(report.Notifications), maxHeldNotifications-len(c.held))
	c.held = append(c.held, report.Notifications[:kept]...)
	c.stats.DroppedNotifications += report.Dropped + uint64(len(report.Notifications)-kept)
}

func (c *Client) passNotifications() {
	held := c.held
	c.held = nil
	for _, n := range held {
		if c.config.OnNotification != nil {
			c.config.OnNotification(n)
		}
	}
}
