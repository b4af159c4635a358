package client

import (
	"cmp"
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
	// A room sends a frame on every tick, or keep-alives while it is paused, so silence means a dead
	// connection long before the transport would say so. A keyframe's frames may be large and slow.
	silence        = 3 * time.Second
	loadingSilence = 15 * time.Second

	firstBackoff, maxBackoff = 100 * time.Millisecond, 2 * time.Second

	// Beyond waitingFrames, or after one large frame, the client stops reading until
	// the program has caught up. That bounds its memory, and the server sees it lag.
	waitingFrames   = 16
	largeFrameBytes = 1 << 20
)

// A line keeps the client connected. It runs in the background, and tells the
// program's loop what happens through events, in order.
type line struct {
	dial         transport.Dialer
	route        route
	hello        wire.Hello
	reconnectFor time.Duration
	frameLimit   int
	events       chan event
	answered     atomic.Uint64 // set by the program's loop

	sessions int
	// An outage lasts until a frame follows a welcome, so that a server that
	// welcomes and hangs up is not dialed for ever.
	outageSince time.Time
	backoff     time.Duration
}

// An event is a frame, a new connection, or the error that has ended one.
type event struct {
	frame      []byte
	taken      chan struct{} // of a large frame
	connection *connection
	err        error
	final      bool
}

// release lets the line read on.
func (e event) release() {
	if e.taken != nil {
		close(e.taken)
	}
}

func newLine(dial transport.Dialer, url transport.URL, hello wire.Hello, config Config) *line {
	l := &line{
		dial: dial, route: newRoute(url), hello: hello, reconnectFor: config.ReconnectFor,
		frameLimit: wire.MaxServerFrameBytes, events: make(chan event, waitingFrames),
	}
	if config.MaxReplicaBytes > 0 {
		l.frameLimit = min(l.frameLimit, config.MaxReplicaBytes)
	}
	return l
}

func (l *line) run(ctx context.Context) {
	conn, err := l.connect(ctx, joinTimeout)
	for err == nil {
		if err = l.listen(ctx, conn); !worthRedialing(err) || l.reconnectFor < 0 || conn.leaving.Load() {
			break
		}
		l.emit(ctx, event{err: err})
		conn, err = l.reconnect(ctx, err)
	}
	l.emit(ctx, event{err: err, final: true})
}

// skipToNewest discards the waiting events, and returns the last connection among them.
func (l *line) skipToNewest() (conn *connection) {
	for range len(l.events) {
		conn = cmp.Or((<-l.events).connection, conn)
	}
	return conn
}

func (l *line) emit(ctx context.Context, e event) {
	select {
	case l.events <- e:
	case <-ctx.Done():
	}
	if e.taken != nil {
		select {
		case <-e.taken:
		case <-ctx.Done():
		}
	}
}

func hasCode(err error, code Code) bool {
	farewell, is := errors.AsType[*ServerError](err)
	return is && farewell.Code == code
}

func worthRedialing(err error) bool {
	if farewell, is := errors.AsType[*ServerError](err); is {
		return farewell.Code == CodeStuck || farewell.Code == CodeBusy || farewell.Code == CodeSuspended
	}
	hopeless := []error{transport.ErrUntrusted, transport.ErrFrameTooLarge, wire.ErrMalformed, context.Canceled}
	return !slices.ContainsFunc(hopeless, func(kind error) bool { return errors.Is(err, kind) })
}

// reconnect dials with a growing, jittered pause, so that a server's clients do not all return at once.
func (l *line) reconnect(ctx context.Context, cause error) (*connection, error) {
	if l.outageSince.IsZero() {
		l.outageSince, l.backoff = time.Now(), firstBackoff
	}
	for time.Since(l.outageSince) <= l.reconnectFor {
		l.route.failed(cause)
		if !pause(ctx, l.backoff/2+rand.N(l.backoff/2)) {
			return nil, ctx.Err()
		}
		l.backoff = min(2*l.backoff, maxBackoff)
		conn, err := l.connect(ctx, redialTimeout)
		if err == nil || !worthRedialing(err) {
			return conn, err
		}
		cause = err
	}
	return nil, fmt.Errorf("could not reconnect within %v: %w", l.reconnectFor, cause)
}

// listen passes a connection's frames on until it ends, and returns why it did.
func (l *line) listen(ctx context.Context, conn *connection) error {
	defer context.AfterFunc(ctx, conn.Abort)()
	l.emit(ctx, event{connection: conn})
	watchdog := time.AfterFunc(loadingSilence, conn.Abort)
	rearm := func() { watchdog.Reset(conn.patience()) }
	// On a slow line, one large frame may take longer than any fixed wait.
	if framed, can := conn.Conn.(interface{ OnProgress(func()) }); can {
		framed.OnProgress(rearm)
	}
	for {
		frame, err := readFrame(conn, l.frameLimit)
		if !watchdog.Stop() && err != nil {
			return errors.New("the server has fallen silent")
		}
		if err != nil {
			conn.Close()
			return err
		}
		l.outageSince = time.Time{}
		if isOwn, err := l.takeOwn(frame); err != nil {
			conn.Abort()
			return err
		} else if isOwn {
			rearm()
			continue
		}
		e := event{frame: slices.Clone(frame)}
		if len(frame) > largeFrameBytes {
			e.taken = make(chan struct{})
		}
		l.emit(ctx, e)
		rearm()
	}
}

// takeOwn deals with the frames that concern the connection alone.
func (l *line) takeOwn(frame []byte) (isOwn bool, err error) {
	if wire.TypeOf(frame) == wire.TypeNodes {
		return true, l.route.learn(frame)
	}
	return wire.TypeOf(frame) == wire.TypeKeepAlive, nil
}

// patience returns how long the server may be silent.
func (c *connection) patience() time.Duration {
	if !c.loaded.Load() {
		return loadingSilence
	}
	return silence + time.Second/time.Duration(c.welcome.TickRate)
}
