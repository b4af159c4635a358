package server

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

// resumeSignInTimeout bounds the sign-in hook for a reconnecting client. It is shorter than the time that a
// reconnecting client waits. The client's resume token already proves who it is, so a hook that hangs must not keep
// the client from its player.
const resumeSignInTimeout = 3 * time.Second

var errTokenExposed = errors.New("a sign-in token is not taken over an unencrypted connection: join as a guest, or have the server run with a certificate (--cert)")

// signIn returns who a client is. It returns when ctx ends, even if the hook does not.
func (h *handshaker) signIn(ctx context.Context, request netsync.Request, conn transport.Conn) (identity string, err error) {
	if h.config.SignIn == nil {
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
		ctx, cancel = context.WithTimeout(ctx, resumeSignInTimeout)
		defer cancel()
	}
	results := make(chan signInResult, 1)
	go h.callSignInHook(ctx, signin.Attempt{Token: request.Token, Name: request.Name, Room: request.Room, Address: conn.RemoteAddr()}, results)
	select {
	case v := <-results:
		if ctx.Err() == nil {
			return v.identity, v.err
		}
	case <-ctx.Done():
	}
	return "", errors.New("sign-in took too long")
}

type signInResult struct {
	identity string
	err      error
}

func (h *handshaker) callSignInHook(ctx context.Context, attempt signin.Attempt, results chan<- signInResult) {
	v := signInResult{err: errors.New("sign-in failed on the server")}
	defer func() {
		if cause := recover(); cause != nil {
			h.config.Logger.Error("the sign-in hook panicked", "cause", fmt.Sprint(cause), "traceback", string(debug.Stack()))
		}
		results <- v
	}()
	switch identity, err := h.config.SignIn(ctx, attempt); {
	case err != nil:
		v.err = err
	case len(identity) > ecs.MaxStringBytes:
		v.err = fmt.Errorf("an identity has at most %d bytes", ecs.MaxStringBytes)
	default:
		v = signInResult{identity: identity}
	}
}
