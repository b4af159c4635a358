package tickwire

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/websocket"
	"github.com/tickwire/tickwire/signin"
)

// resumeSignIn is less than a client waits when it dials again. Its resume token is
// proof enough, so a hook that hangs must not keep it from its player.
const resumeSignIn = 3 * time.Second

var errTokenExposed = errors.New("a sign-in token is not taken over an unencrypted connection: join as a guest, or have the server run with a certificate (--cert)")

// signIn returns who a client is. It ends with ctx, even if the hook does not.
func (s *Server) signIn(ctx context.Context, request netsync.Request, conn transport.Conn) (identity string, err error) {
	if s.config.SignIn == nil {
		if request.Token != "" {
			return "", errors.New("this server has no sign-in: join without a token, as a guest")
		}
		return "", nil
	}
	if request.Token != "" && websocket.Exposed(conn) {
		return "", errTokenExposed
	}
	if request.Resuming() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, resumeSignIn)
		defer cancel()
	}
	verdicts := make(chan verdict, 1)
	go s.askHook(ctx, signin.Attempt{Token: request.Token, Name: request.Name, Room: request.Room, Address: conn.RemoteAddr()}, verdicts)
	select {
	case v := <-verdicts:
		if ctx.Err() == nil {
			return v.identity, v.err
		}
	case <-ctx.Done():
	}
	return "", errors.New("sign-in took too long")
}

type verdict struct {
	identity string
	err      error
}

func (s *Server) askHook(ctx context.Context, attempt signin.Attempt, verdicts chan<- verdict) {
	v := verdict{err: errors.New("sign-in failed on the server")}
	defer func() {
		if cause := recover(); cause != nil {
			s.config.Logger.Error("the sign-in hook panicked", "cause", fmt.Sprint(cause), "traceback", string(debug.Stack()))
		}
		verdicts <- v
	}()
	switch identity, err := s.config.SignIn(ctx, attempt); {
	case err != nil:
		v.err = err
	case len(identity) > ecs.MaxStringBytes:
		v.err = fmt.Errorf("an identity has at most %d bytes", ecs.MaxStringBytes)
	default:
		v = verdict{identity: identity}
	}
}
