package testgame

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

// A Server is a server that a test can stop and start again at the same address.
type Server struct {
	*tickwire.Server
	T testing.TB
	// Config applies at the next Start. Without Listen or Listener, the server listens in memory.
	Config tickwire.ServerConfig
	// Log collects what the server logs, unless Config has a Logger.
	Log testkit.Log

	memory atomic.Pointer[transport.MemoryListener]
	stop   func() error
}

// Serve runs a game until the test ends.
func Serve(t testing.TB, game *tickwire.Game, config tickwire.ServerConfig) *Server {
	t.Helper()
	s := &Server{T: t, Config: config}
	testkit.NoError(t, s.Start(game))
	return s
}

// Start runs a game until Stop or the end of the test. The test fails if the server ends
// with an error that Stop has not returned.
func (s *Server) Start(game *tickwire.Game) error {
	memory, config := transport.NewMemoryListener(), s.Config
	if config.Listener == nil && config.Listen == "" {
		config.Listener = memory
	}
	config.Logger = cmp.Or(config.Logger, s.Log.Logger())
	server, err := tickwire.NewServer(game, config)
	if err != nil {
		return err
	}
	// The test's own context would end before the cleanups that close the clients.
	ctx, cancel := context.WithCancel(context.Background())
	result := make(chan error, 1)
	go func() { result <- server.Run(ctx) }()
	stop := sync.OnceValue(func() error { cancel(); return <-result })
	s.Server, s.stop = server, stop
	s.memory.Store(memory)
	s.T.Cleanup(func() {
		isStopped := ctx.Err() != nil
		if err := stop(); err != nil && !isStopped {
			s.T.Errorf("the server ended with an error: %v", err)
		}
	})
	return nil
}

// Stop waits until the server has stopped, and returns the result of its Run.
func (s *Server) Stop() error { return s.stop() }

// Dial is a [transport.Dialer] for a server in memory. It reaches the server that started last.
func (s *Server) Dial(ctx context.Context, url transport.URL) (transport.Conn, error) {
	return s.memory.Load().Dial(ctx, url)
}

// Join adds a client to a room of a server in memory, until the test ends.
func (s *Server) Join(room string, config client.Config) *client.Client {
	s.T.Helper()
	c, err := s.TryJoin(s.Dial, room, config)
	testkit.NoError(s.T, err)
	return c
}

// TryJoin is like Join for a client that the server may refuse, or that has a dialer of its own.
func (s *Server) TryJoin(dial transport.Dialer, room string, config client.Config) (*client.Client, error) {
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	c, err := client.Join(s.T.Context(), dial, "tickwire://memory/"+room, config)
	if err == nil {
		s.T.Cleanup(c.Close)
	}
	return c, err
}
