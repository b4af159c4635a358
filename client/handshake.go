package client

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/repair"
	"github.com/tickwire/tickwire/netsync/transport"
)

const (
	joinTimeout    = 20 * time.Second
	redialTimeout  = 5 * time.Second
	maxResumeBytes = 256 // the most that resuming adds to a hello
	maxMoves       = 9
	movePause      = time.Second
)

// A connection is a transport.Conn on which the server has welcomed the client.
type connection struct {
	transport.Conn
	welcome wire.Welcome
	session int // starts at 1, and goes up with each welcome that restarts the sequence numbers

	handshakeTook time.Duration // the first estimate of the round trip

	// The program's loop sets these.
	loaded  atomic.Bool // No keyframe is under way.
	leaving atomic.Bool // The client is closing the connection on purpose.
}

// connect follows redirects from node to node until it reaches the room. If the node that it is sent
// to does not answer, connect asks the previous node again, since the silent node may have died a
// moment ago.
func (n *connector) connect(ctx context.Context, timeout time.Duration) (conn *connection, err error) {
	asked := n.route.url
	defer func() { n.hello.WasSent = false }()
	for range maxMoves {
		conn, err = n.connectOnce(ctx, timeout)
		switch serverError, isAnswer := errors.AsType[*ServerError](err); {
		case isAnswer && serverError.Code == Code(wire.CloseMoved):
			asked, n.hello.WasSent = n.route.url, true
			if err := n.route.moveTo(serverError.Reason); err != nil {
				return nil, err
			}
			err = &ServerError{CodeBusy, "the cluster's nodes do not agree on where the room is"}
		case err != nil && n.hello.WasSent && worthRedialing(err) && !hasCode(err, CodeBusy):
			n.route.url, n.hello.WasSent = asked, false
			if !wait.Sleep(ctx, movePause) {
				return nil, ctx.Err()
			}
		default:
			return conn, err
		}
	}
	return nil, err
}

// connectOnce dials, says hello, and waits for the welcome.
func (n *connector) connectOnce(ctx context.Context, timeout time.Duration) (*connection, error) {
	attempt, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	conn, err := n.dial(attempt, n.route.url)
	if err != nil {
		return nil, err
	}
	keep := context.AfterFunc(attempt, conn.Abort)
	start := time.Now()
	welcome, err := n.handshake(conn)
	if !keep() {
		return nil, fmt.Errorf("the server at %s did not answer: %w", n.route.url.Host, attempt.Err())
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	n.hello.Room, n.hello.Resume, n.hello.Epoch = welcome.Room, welcome.Resume, welcome.Epoch
	n.transfers = 0
	if !welcome.Resumed {
		n.sessions++
	}
	if carrier, can := conn.(transport.DatagramConn); can && welcome.Features&wire.FeatureDatagrams != 0 {
		conn = repair.Client(carrier)
	}
	return &connection{Conn: conn, welcome: welcome, session: n.sessions, handshakeTook: time.Since(start)}, nil
}

func (n *connector) handshake(conn transport.Conn) (wire.Welcome, error) {
	n.hello.Answered = n.answered.Load()
	if name := n.newName.Load(); name != nil {
		n.hello.Name = *name
	}
	hello := n.hello
	if _, can := conn.(transport.DatagramConn); !can {
		hello.Features &^= wire.FeatureDatagrams
	}
	_ = conn.WriteFrame(hello.Append(nil)) // If this fails, so does the read, unless a busy server has already sent its refusal.
	frame, err := readFrame(conn, n.frameLimit)
	if err != nil {
		return wire.Welcome{}, err
	}
	welcome, err := wire.ParseWelcome(frame)
	if err == nil && !isUsable(welcome, n.hello) {
		err = fmt.Errorf("%w: the server's welcome makes no sense", wire.ErrMalformed)
	}
	return welcome, err
}

func isUsable(w wire.Welcome, hello wire.Hello) bool {
	if w.Resumed && hello.Resume == "" || !w.Resumed && w.Received != 0 {
		return false
	}
	l := w.Limits
	return w.Resume != "" && len(w.Resume) <= maxResumeBytes/2 && transport.ValidRoom(w.Room) &&
		min(w.TickRate, l.CommandBytes, l.CommandsPerSecond, l.CommandBurst, l.CommandBytesPerSecond) > 0
}

// readFrame reads the next frame. It returns the server's closing frame as a *ServerError.
func readFrame(conn transport.Conn, limit int) ([]byte, error) {
	frame, err := conn.ReadFrame(limit)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the connection has ended: %w", err)
	case len(frame) == 0:
		return nil, fmt.Errorf("%w: it is empty", wire.ErrMalformed)
	case wire.TypeOf(frame) != wire.TypeClose:
		return frame, nil
	}
	serverError, err := wire.ParseClose(frame)
	if err != nil {
		return nil, err
	}
	if serverError.Code == wire.CloseTransfer {
		return nil, &transfer{serverError}
	}
	return nil, &ServerError{Code(serverError.Code), serverError.Reason}
}
