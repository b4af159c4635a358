package client

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
)

const (
	// A room sends a frame on every tick, so silence means a dead connection long
	// before the transport would say so. A keyframe's frames may be large and slow.
	silence        = 3 * time.Second
	loadingSilence = 15 * time.Second

	joinTimeout              = 20 * time.Second
	redialTimeout            = 5 * time.Second
	firstBackoff, maxBackoff = 100 * time.Millisecond, 2 * time.Second

	waitingFrames  = 16 // beyond these the client stops reading, and the server sees it lag
	maxResumeBytes = 256
)

// A line keeps the client connected. It runs in the background, and tells the
// program's loop what happens through events, in order.
type line struct {
	dial         transport.Dialer
	url          transport.URL
	hello        wire.Hello
	reconnectFor time.Duration
	events       chan event

	// Set by the program's loop.
	answered atomic.Uint64
	loading  atomic.Bool
}

// An event is a frame, a new connection, or the error that has ended one.
type event struct {
	frame      []byte
	connection *connection
	err        error
	final      bool
}

type connection struct {
	transport.Conn
	welcome wire.Welcome
	leaving atomic.Bool // the client is closing it in good order
}

func newLine(dial transport.Dialer, url transport.URL, hello wire.Hello, reconnectFor time.Duration) *line {
	return &line{dial: dial, url: url, hello: hello, reconnectFor: reconnectFor, events: make(chan event, waitingFrames)}
}

func (l *line) run(ctx context.Context) {
	conn, err := l.connect(ctx, joinTimeout)
	for err == nil {
		if err = l.listen(ctx, conn); !worthRedialing(err) || l.reconnectFor < 0 || conn.leaving.Load() {
			break
		}
		l.emit(ctx, event{err: err})
		conn, err = l.reconnect(ctx)
	}
	l.emit(ctx, event{err: err, final: true})
}

func (l *line) emit(ctx context.Context, e event) {
	select {
	case l.events <- e:
	case <-ctx.Done():
	}
}

func worthRedialing(err error) bool {
	if farewell, is := errors.AsType[*ServerError](err); is {
		return farewell.Code == CodeStuck || farewell.Code == CodeBusy
	}
	return !errors.Is(err, transport.ErrUntrusted) && !errors.Is(err, wire.ErrMalformed) && !errors.Is(err, context.Canceled)
}

// reconnect dials with a growing, jittered pause, so that a server's clients do not all return at once.
func (l *line) reconnect(ctx context.Context) (*connection, error) {
	giveUp := time.Now().Add(l.reconnectFor)
	for backoff := firstBackoff; ; backoff = min(2*backoff, maxBackoff) {
		select {
		case <-time.After(backoff/2 + rand.N(backoff/2)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		conn, err := l.connect(ctx, redialTimeout)
		if err == nil || !worthRedialing(err) {
			return conn, err
		}
		if time.Now().After(giveUp) {
			return nil, fmt.Errorf("could not reconnect within %v: %w", l.reconnectFor, err)
		}
	}
}

// connect dials, says hello, and waits for the welcome.
func (l *line) connect(ctx context.Context, timeout time.Duration) (*connection, error) {
	attempt, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	conn, err := l.dial(attempt, l.url)
	if err != nil {
		return nil, err
	}
	keep := context.AfterFunc(attempt, conn.Abort)
	welcome, err := l.handshake(conn)
	if !keep() {
		return nil, fmt.Errorf("the server at %s did not answer: %w", l.url.Host, attempt.Err())
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	l.hello.Room, l.hello.Resume = welcome.Room, welcome.Resume
	return &connection{Conn: conn, welcome: welcome}, nil
}

func (l *line) handshake(conn transport.Conn) (wire.Welcome, error) {
	l.hello.Answered = l.answered.Load()
	sendErr := conn.WriteFrame(l.hello.Append(nil)) // a busy server may have answered unasked
	frame, err := readFrame(conn)
	if err != nil {
		return wire.Welcome{}, errors.Join(err, sendErr)
	}
	welcome, err := wire.ParseWelcome(frame)
	if err == nil && (welcome.Resume == "" || len(welcome.Resume) > maxResumeBytes/2 || welcome.TickRate == 0) {
		err = fmt.Errorf("%w: the welcome lacks a usable token or tick rate", wire.ErrMalformed)
	}
	return welcome, err
}

// listen passes a connection's frames on until it ends, and returns why it did.
func (l *line) listen(ctx context.Context, conn *connection) error {
	defer context.AfterFunc(ctx, conn.Abort)()
	l.loading.Store(true)
	l.emit(ctx, event{connection: conn})
	watchdog := time.AfterFunc(loadingSilence, conn.Abort)
	for {
		frame, err := readFrame(conn)
		if !watchdog.Stop() && err != nil {
			return errors.New("the server has fallen silent")
		}
		if err != nil {
			conn.Close()
			return err
		}
		l.emit(ctx, event{frame: slices.Clone(frame)})
		if l.loading.Load() {
			watchdog.Reset(loadingSilence)
		} else {
			watchdog.Reset(silence + time.Second/time.Duration(conn.welcome.TickRate))
		}
	}
}

// readFrame returns the server's last word as an error.
func readFrame(conn transport.Conn) ([]byte, error) {
	frame, err := conn.ReadFrame(wire.MaxServerFrameBytes)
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
	return nil, &ServerError{farewell.Code, farewell.Reason}
}
