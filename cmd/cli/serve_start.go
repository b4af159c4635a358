package cli

import (
	"context"
	"errors"
	"time"

	"github.com/tickwire/tickwire"
)

// startGrace is how long a server that is told to stop may go on starting.
const startGrace = 5 * time.Second

// newServerUnlessStopped calls tickwire.NewServer, but stops waiting for it soon after ctx
// ends, since a game's Go code may block forever.
func newServerUnlessStopped(ctx context.Context, game *tickwire.Game, config tickwire.ServerConfig) (*tickwire.Server, error) {
	var server *tickwire.Server
	started := make(chan error, 1)
	go func() {
		var err error
		server, err = tickwire.NewServer(game, config)
		started <- err
	}()
	select {
	case err := <-started:
		return server, err
	case <-ctx.Done():
	}
	select {
	case err := <-started:
		return server, err
	case <-time.After(startGrace):
		return nil, errors.New("the server was told to stop, and has stalled in its start")
	}
}
