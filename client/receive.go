package client

import (
	"fmt"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/wire"
)

const (
	// acksPerSecond is how often the client acknowledges ticks. This rate stays well within the lag that a server
	// allows, and costs far less than a packet for every tick.
	acksPerSecond = 4
	// After maxMismatches bad frames, each within goodTicks of the one before, the client gives up,
	// since asking for another keyframe will not help.
	maxMismatches = 5
	goodTicks     = 100
)

// inbox is what the client keeps between frames.
type inbox struct {
	acked      uint64
	ackedAt    time.Time
	notified   uint64 // counts the notifications that frames have carried or reported as dropped; see wire.Welcome
	mismatches int    // counts the recent bad frames
	wrongAt    uint64 // the tick of the last bad frame
}

// handle handles an event from the connector, and reports whether the replica has advanced.
func (c *Client) handle(e event) (moved bool) {
	switch {
	case e.frame != nil:
		defer e.release()
		switch wire.TypeOf(e.frame) {
		case wire.TypeMessage:
			c.takeMessage(e.frame)
		case wire.TypeRules:
			c.takeRules(e.frame)
		default:
			return c.take(e.frame, e.at)
		}
	case e.connection != nil:
		c.handleConnection(e.connection)
	case e.transfer != nil:
		c.leaveRoom(e.transfer)
	case e.final:
		c.game.ReleaseNotifications() // No frame will come that shows the held notifications' tick.
		c.end(e.err)
	default:
		c.dropWriter()
		c.config.Logger.Warn("the connection is lost; reconnecting", "cause", e.err.Error())
		c.reportStatus(Reconnecting)
	}
	return false
}

func (c *Client) takeRules(frame []byte) {
	c.stats.Bytes += uint64(len(frame))
	if err := c.game.SetRules(frame); err != nil {
		c.end(err)
	}
}

func (c *Client) handleConnection(conn *connection) {
	earlier, earlierSession := c.welcome, c.session
	c.adopt(conn).abandon(ErrNotSent)
	if !c.joined {
		return
	}
	if c.move != nil {
		return
	}
	c.stats.Reconnects++
	if c.welcome.Resume == earlier.Resume {
		c.reportStatus(Resumed)
	} else {
		c.reportStatus(Rejoined)
	}
	if to := conn.welcome.Rollback; to != nil {
		c.reportRollback(c.journal.rollBack(*to, earlierSession))
	}
}

// adopt starts writing to a connection. If the connection begins a new session, adopt returns the
// old session's unfinished commands. It runs no callback.
func (c *Client) adopt(conn *connection) (unfinished outbox) {
	c.dropWriter()
	if w := conn.welcome; w.Resume == c.welcome.Resume && w.Run == c.welcome.Run && w.Notified > c.notified {
		// These notifications were in flight when the connection broke.
		c.stats.DroppedNotifications += w.Notified - c.notified
	}
	c.notified = conn.welcome.Notified
	isNewSession := conn.session != c.session
	if isNewSession {
		unfinished = c.takeOutbox()
		c.session, c.pacer, c.mail = conn.session, newPacer(conn.welcome.Limits), mail{onMessage: c.onMessage}
	}
	if isNewSession || conn.welcome.Run != c.welcome.Run { // The server has forgotten the input.
		c.sentInput = components.AgentInput{}
	}
	c.welcome, c.acked = conn.welcome, 0
	c.writer = newWriter(conn, c.pacer, c.backlog())
	c.background.Go(c.writer.run)
	c.resetTiming()
	c.game.Connect(conn.welcome, isNewSession, conn.handshakeTook)
	return unfinished
}

func (c *Client) reportStatus(status Status) {
	if c.config.OnStatus != nil && c.joined && c.err == nil {
		c.config.OnStatus(status)
	}
}

func (c *Client) dropWriter() {
	if c.writer != nil {
		c.written = max(c.written, c.writer.stop())
		c.writer = nil
		c.game.Disconnect()
	}
}

// take applies a keyframe or a batch. Results and notifications are passed on only
// once the replica shows the state that goes with them.
func (c *Client) take(frame []byte, arrived time.Time) (moved bool) {
	c.stats.Bytes += uint64(len(frame))
	sent := c.last // The replica's handlers may send more commands.
	report, err := c.game.Apply(frame)
	switch {
	case c.err != nil: // A handler has closed the client.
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
	c.writer.conn.loaded.Store(report.Current)
	c.wantsDrawn = c.wantsDrawn || report.Timing.WantsDrawn
	c.stats.LateInputs += report.Timing.Late
	c.stats.DroppedNotifications += report.Dropped
	c.notified += report.Dropped + uint64(len(report.Notifications))
	c.noteResults(report)
	c.game.Confirm(report, arrived)
	isOverdue := arrived.Sub(c.ackedAt) > time.Second/acksPerSecond // On a slow line, ticks come slowly too.
	if report.WantsAck || isOverdue || report.Tick >= c.acked+uint64(c.welcome.TickRate/acksPerSecond) {
		c.acked, c.ackedAt = report.Tick, arrived
		c.writer.acknowledge(report.Tick)
		c.acknowledgeMessages()
	}
	if report.Current && c.move != nil {
		c.arrive()
	}
	if report.Current {
		c.finishCommands()
		c.game.PassNotifications()
	}
	c.sendInput()
	return report.Current
}

// mismatch asks for a keyframe after a bad frame. If even the header was unreadable, tick is 0 and
// the frame may have held commands' results, so the client ends instead.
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
	c.writer.send(outgoing{frame: []byte{byte(wire.TypeResync)}})
}
