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

	"github.com/tickwire/tickwire/internal/parallel/wait"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
)

const (
	// A room sends a frame on every tick, or keep-alives while it is paused, so silence means a dead
	// connection long before the transport would say so. A keyframe's frames may be large and slow.
	silence        = 3 * time.Second
	loadingSilence = 15 * time.Second

	firstBackoff, maxBackoff = 100 * time.Millisecond, 2 * time.Second

	// When waitingFrames frames are queued, or one frame is larger than largeFrameBytes, the client stops reading
	// until the program has caught up. That bounds its memory, and the server sees it lag.
	waitingFrames   = 16
	largeFrameBytes = 1 << 20
)

// A connector keeps the client connected. It runs in the background, and tells the program's loop
// what happens through events, in order.
type connector struct {
	dial         transport.Dialer
	route        route
	hello        wire.Hello
	reconnectFor time.Duration
	frameLimit   int
	events       chan event

	// The program's loop sets these.
	answered atomic.Uint64          // the last command whose outcome is known
	newName  atomic.Pointer[string] // what the player has renamed itself to, or nil

	sessions  int
	transfers int // counts the transfers since the last welcome
	// outageSince is when the connection was lost. It is reset only when a frame follows a welcome, so that the
	// client does not keep dialing a server that always welcomes it and then hangs up.
	outageSince time.Time
	backoff     time.Duration
}

// An event is a frame, a new connection, a transfer, or the error that has ended a connection.
type event struct {
	frame      []byte
	at         time.Time     // when the frame arrived
	taken      chan struct{} // set for a large frame, and closed once the frame has been handled
	connection *connection
	transfer   *transfer
	err        error
	final      bool
}

// release lets the connector go on reading after a large frame.
func (e event) release() {
	if e.taken != nil {
		close(e.taken)
	}
}

func newConnector(dial transport.Dialer, url transport.URL, hello wire.Hello, config Config) *connector {
	n := &connector{
		dial: dial, route: newRoute(url), hello: hello, reconnectFor: config.ReconnectFor,
		frameLimit: wire.MaxServerFrameBytes, events: make(chan event, waitingFrames),
	}
	if config.MaxReplicaBytes > 0 {
		n.frameLimit = min(n.frameLimit, config.MaxReplicaBytes)
	}
	return n
}

func (n *connector) run(ctx context.Context) {
	conn, err := n.connect(ctx, joinTimeout)
	for err == nil {
		if err = n.listen(ctx, conn); !conn.leaving.Load() {
			conn, err = n.connectAgain(ctx, err)
		}
	}
	n.emit(ctx, event{err: err, final: true})
}

// connectAgain returns the connection that follows one that has ended: to the same room, or to wherever the server
// sends the client.
func (n *connector) connectAgain(ctx context.Context, cause error) (conn *connection, err error) {
	if n.reconnectFor >= 0 && worthRedialing(cause) {
		n.emit(ctx, event{err: cause})
	}
	for err = cause; ; {
		if n.reconnectFor >= 0 && worthRedialing(err) {
			if conn, err = n.reconnect(ctx, err); err == nil {
				return conn, nil
			}
		}
		to, isTransfer := errors.AsType[*transfer](err)
		if !isTransfer {
			return nil, err
		}
		if err = n.follow(to); err != nil {
			return nil, err
		}
		n.emit(ctx, event{transfer: to})
		if conn, err = n.connect(ctx, joinTimeout); err == nil {
			return conn, nil
		}
	}
}

// skipToNewest discards the waiting events, and returns the last new connection among them, or nil.
func (n *connector) skipToNewest() (conn *connection) {
	for range len(n.events) {
		conn = cmp.Or((<-n.events).connection, conn)
	}
	return conn
}

func (n *connector) emit(ctx context.Context, e event) {
	select {
	case n.events <- e:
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
	serverError, is := errors.AsType[*ServerError](err)
	return is && serverError.Code == code
}

func worthRedialing(err error) bool {
	if serverError, is := errors.AsType[*ServerError](err); is {
		return serverError.Code == CodeStuck || serverError.Code == CodeBusy || serverError.Code == CodeSuspended
	}
	if _, is := errors.AsType[*transfer](err); is {
		return false
	}
	permanent := []error{transport.ErrUntrusted, transport.ErrFrameTooLarge, wire.ErrMalformed, context.Canceled}
	return !slices.ContainsFunc(permanent, func(kind error) bool { return errors.Is(err, kind) })
}

// reconnect dials with a growing, jittered pause, so that a server's clients do not all return at once.
func (n *connector) reconnect(ctx context.Context, cause error) (*connection, error) {
	if n.outageSince.IsZero() {
		n.outageSince, n.backoff = time.Now(), firstBackoff
	}
	for time.Since(n.outageSince) <= n.reconnectFor {
		n.route.failed(cause)
		if !wait.Sleep(ctx, n.backoff/2+rand.N(n.backoff/2)) {
			return nil, ctx.Err()
		}
		n.backoff = min(2*n.backoff, maxBackoff)
		conn, err := n.connect(ctx, redialTimeout)
		if err == nil || !worthRedialing(err) {
			return conn, err
		}
		cause = err
	}
	return nil, fmt.Errorf("could not reconnect within %v: %w", n.reconnectFor, cause)
}

// listen emits each of a connection's frames as an event, and returns the error that ends the connection.
func (n *connector) listen(ctx context.Context, conn *connection) error {
	defer context.AfterFunc(ctx, conn.Abort)()
	n.emit(ctx, event{connection: conn})
	watchdog := time.AfterFunc(loadingSilence, conn.Abort)
	rearm := func() { watchdog.Reset(conn.maxSilence()) }
	// On a slow network, one large frame may take longer than any fixed timeout, so every read
	// counts as a sign of life.
	if framed, can := conn.Conn.(interface{ OnProgress(func()) }); can {
		framed.OnProgress(rearm)
	}
	for {
		frame, err := readFrame(conn, n.frameLimit)
		if !watchdog.Stop() && err != nil {
			return errors.New("the server has fallen silent")
		}
		if err != nil {
			conn.Close()
			return err
		}
		n.outageSince = time.Time{}
		if isControl, err := n.handleControl(frame); err != nil {
			conn.Abort()
			return err
		} else if isControl {
			rearm()
			continue
		}
		e := event{frame: slices.Clone(frame), at: time.Now()}
		if len(frame) > largeFrameBytes {
			e.taken = make(chan struct{})
		}
		n.emit(ctx, e)
		rearm()
	}
}

// handleControl handles the frames that concern only the connection: keep-alives and lists of nodes.
func (n *connector) handleControl(frame []byte) (isControl bool, err error) {
	if wire.TypeOf(frame) == wire.TypeNodes {
		return true, n.route.learn(frame)
	}
	return wire.TypeOf(frame) == wire.TypeKeepAlive, nil
}

// maxSilence returns how long the server may be silent.
func (c *connection) maxSilence() time.Duration {
	if !c.loaded.Load() {
		return loadingSilence
	}
	return silence + time.Second/time.Duration(c.welcome.TickRate)
}
