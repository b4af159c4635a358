package tickwire

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/signin"
)

const maxRefusing = 256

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
	if cancel(); ok {
		s.main.serve(conn, request)
	}
}

// handshake reads a client's request and signs it in. If that fails, the connection is closed.
func (s *Server) handshake(ctx context.Context, conn transport.Conn) (request netsync.Request, ok bool) {
	keep := context.AfterFunc(ctx, conn.Abort)
	request, err := netsync.ReadRequest(conn)
	if !keep() || err != nil {
		s.noteRefusal(conn, helloFault(err), errors.Join(ctx.Err(), err))
		return request, false
	}
	if request.Room != s.main.name && request.Room != transport.AnyRoom {
		s.refuse(conn, wire.CloseRefused, fmt.Errorf("there is no room %.64q; this server has the room %q", request.Room, s.main.name))
		return request, false
	}
	attempt := signin.Attempt{Token: request.Token, Name: request.Name, Room: request.Room, Address: conn.RemoteAddr()}
	if request.Identity, request.SignInError = s.signIn(ctx, attempt); request.SignInError != nil && !request.Resuming() {
		s.refuse(conn, wire.CloseSignIn, request.SignInError)
		return request, false
	}
	return request, true
}

func helloFault(err error) wire.CloseCode {
	if _, is := errors.AsType[wire.VersionError](err); is {
		return wire.CloseVersion
	}
	return wire.CloseMalformed
}

func (s *Server) signIn(ctx context.Context, attempt signin.Attempt) (identity string, err error) {
	if s.config.SignIn == nil {
		if attempt.Token != "" {
			return "", errors.New("this server has no sign-in: join without a token, as a guest")
		}
		return "", nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			s.config.Logger.Error("the sign-in hook panicked", "cause", fmt.Sprint(cause), "traceback", string(debug.Stack()))
			identity, err = "", errors.New("sign-in failed on the server")
		}
	}()
	switch identity, err = s.config.SignIn(ctx, attempt); {
	case ctx.Err() != nil:
		return "", errors.New("sign-in took too long")
	case err == nil && len(identity) > ecs.MaxStringBytes:
		return "", fmt.Errorf("an identity has at most %d bytes", ecs.MaxStringBytes)
	}
	return identity, err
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
