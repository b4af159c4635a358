package client

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
)

const (
	joinTimeout    = 20 * time.Second
	redialTimeout  = 5 * time.Second
	maxResumeBytes = 256 // what resuming adds to a hello
	maxMoves       = 9
	movePause      = time.Second
)

// A connection is one that the server has welcomed.
type connection struct {
	transport.Conn
	welcome wire.Welcome
	session int // counts from 1, and goes up with each welcome that numbers commands anew

	// Set by the program's loop.
	loaded  atomic.Bool // no keyframe is under way
	leaving atomic.Bool // the client is closing it in good order
}

// connect goes from node to node until one has the room. If a node that it is sent to does
// not answer, it asks again, since that one may have died a moment ago.
func (l *line) connect(ctx context.Context, timeout time.Duration) (conn *connection, err error) {
	asked := l.route.url
	defer func() { l.hello.WasSent = false }()
	for range maxMoves {
		conn, err = l.connectOnce(ctx, timeout)
		switch farewell, isAnswer := errors.AsType[*ServerError](err); {
		case isAnswer && farewell.Code == Code(wire.CloseMoved):
			asked, l.hello.WasSent = l.route.url, true
			if err := l.route.moveTo(farewell.Reason); err != nil {
				return nil, err
			}
			err = &ServerError{CodeBusy, "the cluster's nodes do not agree on where the room is"}
		case err != nil && l.hello.WasSent && worthRedialing(err) && !hasCode(err, CodeBusy):
			l.route.url, l.hello.WasSent = asked, false
			if !pause(ctx, movePause) {
				return nil, ctx.Err()
			}
		default:
			return conn, err
		}
	}
	return nil, err
}

func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// connectOnce dials, says hello, and waits for the welcome.
func (l *line) connectOnce(ctx context.Context, timeout time.Duration) (*connection, error) {
	attempt, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	conn, err := l.dial(attempt, l.route.url)
	if err != nil {
		return nil, err
	}
	keep := context.AfterFunc(attempt, conn.Abort)
	welcome, err := l.handshake(conn)
	if !keep() {
		return nil, fmt.Errorf("the server at %s did not answer: %w", l.route.url.Host, attempt.Err())
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	l.hello.Room, l.hello.Resume, l.hello.Epoch = welcome.Room, welcome.Resume, welcome.Epoch
	if !welcome.Resumed {
		l.sessions++
	}
	return &connection{Conn: conn, welcome: welcome, session: l.sessions}, nil
}

func (l *line) handshake(conn transport.Conn) (wire.Welcome, error) {
	l.hello.Answered = l.answered.Load()
	_ = conn.WriteFrame(l.hello.Append(nil)) // the read fails too, unless a busy server has answered unasked
	frame, err := readFrame(conn, l.frameLimit)
	if err != nil {
		return wire.Welcome{}, err
	}
	welcome, err := wire.ParseWelcome(frame)
	if err == nil && !isUsable(welcome, l.hello) {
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

// readFrame returns the server's last word as an error.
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
	farewell, err := wire.ParseClose(frame)
	if err != nil {
		return nil, err
	}
	return nil, &ServerError{Code(farewell.Code), farewell.Reason}
}
