package tickwire

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/server/gate"
	"github.com/tickwire/tickwire/internal/server/rooms"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
)

const (
	maxRefusing = 256
	// joinTimeout is how long a client waits for its room to start and answer. The room starts all the same.
	joinTimeout = 15 * time.Second
)

// admission bounds the connections that a server deals with.
type admission struct {
	gate *gate.Gate
	// refusing bounds the connections past the limits that are being told why.
	refusing chan struct{}
}

func newAdmission(c ServerConfig) admission {
	limits := gate.Limits{Connections: c.MaxConnections, PerAddress: c.MaxConnectionsPerAddress, PerSecond: c.MaxConnectsPerSecond}
	return admission{gate: gate.New(limits), refusing: make(chan struct{}, maxRefusing)}
}

func (s *Server) accept(ctx context.Context, next func(context.Context) (transport.Conn, error), running *sync.WaitGroup) error {
	for {
		conn, err := next(ctx)
		switch {
		case err == nil:
			running.Go(func() { s.serve(ctx, conn) })
		case ctx.Err() != nil:
			return nil
		default:
			return fmt.Errorf("accepting clients: %w", err)
		}
	}
}

// serve takes one connection from its hello to its end.
func (s *Server) serve(ctx context.Context, conn transport.Conn) {
	leave, err := s.gate.Enter(conn.RemoteAddr())
	if err != nil {
		s.refuseBusy(conn, err)
		return
	}
	defer leave()
	handshake, cancel := context.WithTimeout(ctx, s.config.HandshakeTimeout)
	request, ok := s.handshake(handshake, conn)
	if cancel(); !ok {
		return
	}
	joining, cancel := context.WithTimeout(ctx, joinTimeout)
	conn = netsync.WatchConn(conn, commandLimits(s.game), cancel)
	link, farewell := s.rooms.Join(joining, request)
	hasHungUp := errors.Is(joining.Err(), context.Canceled) && ctx.Err() == nil
	cancel()
	switch {
	case link != nil:
		defer context.AfterFunc(s.roomsEnded, link.Drop)() // a stalled room never ends its links
		link.Serve(conn)
	case hasHungUp:
		conn.Abort()
	default:
		s.refuse(conn, farewell.Code, errors.New(farewell.Reason))
	}
}

// handshake reads a client's request and signs it in. If that fails, the connection is closed.
func (s *Server) handshake(ctx context.Context, conn transport.Conn) (request netsync.Request, ok bool) {
	keep := context.AfterFunc(ctx, conn.Abort)
	request, err := netsync.ReadRequest(conn)
	if !keep() || err != nil {
		s.noteRefusal(conn, netsync.CodeFor(err), errors.Join(ctx.Err(), err))
		return request, false
	}
	request.Identity, request.SignInError = s.signIn(ctx, request, conn)
	if errors.Is(ctx.Err(), context.Canceled) {
		s.refuse(conn, s.rooms.Farewell().Code, rooms.ErrShuttingDown)
		return request, false
	}
	if request.SignInError != nil && !request.Resuming() {
		s.refuse(conn, wire.CloseSignIn, request.SignInError)
		return request, false
	}
	return request, true
}

func (s *Server) refuseBusy(conn transport.Conn, cause error) {
	select {
	case s.refusing <- struct{}{}:
		s.refuse(conn, wire.CloseBusy, cause)
		<-s.refusing
	default:
		s.noteRefusal(conn, wire.CloseBusy, cause)
		conn.Abort()
	}
}

func (s *Server) refuse(conn transport.Conn, code wire.CloseCode, cause error) {
	s.noteRefusal(conn, code, cause)
	defer time.AfterFunc(2*transport.CloseTimeout, conn.Abort).Stop() // the peer may not be reading
	wire.Refuse(conn, code, cause.Error())
}

// noteRefusal logs at the level Debug, since anyone can cause it at will.
func (s *Server) noteRefusal(conn transport.Conn, code wire.CloseCode, cause error) {
	s.metrics.Refused(code)
	s.config.Logger.Debug("a connection was refused", "address", conn.RemoteAddr().String(), "cause", cause.Error())
}
