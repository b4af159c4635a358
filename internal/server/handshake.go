package server

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/server/metrics"
	"github.com/tickwire/tickwire/internal/server/rooms"
	"github.com/tickwire/tickwire/internal/server/serverconfig"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/tickets"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
)

const (
	// maxRefusing is how many connections over the limits may be told the reason at the same time. Any further
	// connections are dropped without a reason.
	maxRefusing = 256
	// joinTimeout is how long a client waits for its room to start and answer. After a timeout the room still starts.
	joinTimeout = 15 * time.Second
)

// A handshaker takes each new connection through the limits, the hello and the sign-in, and hands it to its room.
type handshaker struct {
	config        serverconfig.Config
	commandLimits wire.Limits
	limiter       *connectionLimiter
	rooms         *rooms.Set
	tickets       *tickets.Sealer
	metrics       *metrics.Server
	refusing      chan struct{}   // has an item for each connection over the limits that is being told why
	roomsStopped  context.Context // ends once the server has stopped its rooms, or given up on them
}

// accept serves each connection from next on a goroutine of its own, until ctx ends.
func (h *handshaker) accept(ctx context.Context, next func(context.Context) (transport.Conn, error), running *sync.WaitGroup) error {
	for {
		conn, err := next(ctx)
		switch {
		case err == nil:
			running.Go(func() { h.serve(ctx, conn) })
		case ctx.Err() != nil:
			return nil
		default:
			return fmt.Errorf("accepting clients: %w", err)
		}
	}
}

// serve takes one connection from its hello to its end.
func (h *handshaker) serve(ctx context.Context, conn transport.Conn) {
	leave, err := h.limiter.admit(conn.RemoteAddr())
	if err != nil {
		h.refuseBusy(conn, err)
		return
	}
	defer leave()
	handshake, cancel := context.WithTimeout(ctx, h.config.HandshakeTimeout)
	request, ok := h.handshake(handshake, conn)
	if cancel(); !ok {
		return
	}
	joining, cancel := context.WithTimeout(ctx, joinTimeout)
	conn = netsync.WatchConn(conn, h.commandLimits, cancel)
	link, refusal := h.rooms.Join(joining, request)
	hasHungUp := errors.Is(joining.Err(), context.Canceled) && ctx.Err() == nil
	transfer, isSentOn := h.fallback(joining, request, link, refusal)
	cancel()
	switch {
	case isSentOn:
		h.send(conn, transfer)
	case link != nil:
		defer context.AfterFunc(h.roomsStopped, link.Drop)() // A stalled room never closes its links.
		link.Serve(conn)
	case hasHungUp:
		conn.Abort()
	default:
		h.refuse(conn, refusal.Code, errors.New(refusal.Reason))
	}
}

// handshake reads a client's request and signs it in. If that fails, the connection is closed.
func (h *handshaker) handshake(ctx context.Context, conn transport.Conn) (request netsync.Request, ok bool) {
	keep := context.AfterFunc(ctx, conn.Abort)
	request, err := netsync.ReadRequest(conn)
	if !keep() || err != nil {
		h.noteRefusal(conn, netsync.CodeFor(err), errors.Join(ctx.Err(), err))
		return request, false
	}
	request.Identity, request.SignInError = h.signIn(ctx, request, conn)
	h.openTicket(&request)
	if errors.Is(ctx.Err(), context.Canceled) {
		h.refuse(conn, h.rooms.ShutdownNotice().Code, rooms.ErrShuttingDown)
		return request, false
	}
	if request.SignInError != nil && !request.Resuming() {
		h.refuse(conn, wire.CloseSignIn, request.SignInError)
		return request, false
	}
	return request, true
}

func (h *handshaker) refuseBusy(conn transport.Conn, cause error) {
	select {
	case h.refusing <- struct{}{}:
		h.refuse(conn, wire.CloseBusy, cause)
		<-h.refusing
	default:
		h.noteRefusal(conn, wire.CloseBusy, cause)
		conn.Abort()
	}
}

func (h *handshaker) refuse(conn transport.Conn, code wire.CloseCode, cause error) {
	h.noteRefusal(conn, code, cause)
	h.send(conn, wire.Close{Code: code, Reason: cause.Error()})
}

func (h *handshaker) send(conn transport.Conn, closing wire.Close) {
	defer time.AfterFunc(2*transport.CloseTimeout, conn.Abort).Stop() // The peer may not be reading.
	closing.Send(conn)
}

// noteRefusal counts a refusal. It logs at the level Debug, since anyone can cause refusals at will.
func (h *handshaker) noteRefusal(conn transport.Conn, code wire.CloseCode, cause error) {
	h.metrics.Refused(code)
	h.config.Logger.Debug("a connection was refused", "address", conn.RemoteAddr().String(), "cause", cause.Error())
}
