package tickwire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

// DefaultListen is where a server listens unless it is told otherwise.
const DefaultListen = "127.0.0.1:4433"

// handshakeTimeout is how long a connection may take to say hello.
const handshakeTimeout = 10 * time.Second

// ServerConfig holds a server's settings. The zero value works.
type ServerConfig struct {
	Listen string // a UDP address; port 0 picks a free one; default DefaultListen
	// CertFile and KeyFile name a PEM certificate chain and its key. Without them the
	// server makes its own, and its join URL has a pin.
	CertFile, KeyFile string
	// Listener, if set, is used instead of the three above. The server closes it.
	Listener transport.Listener

	// Seed, if set, is mixed with each room's name to seed it. Otherwise each room
	// draws a secret seed.
	Seed *uint64

	Logger *slog.Logger      // default slog.Default()
	Print  func(line string) // gets what scripts print; default the logger
}

// Server hosts a game's room for clients.
type Server struct {
	config   ServerConfig
	listener transport.Listener
	main     *host
	stats    netsync.Stats
}

// Serve runs a game until ctx ends, and logs its join URL.
func Serve(ctx context.Context, game *Game, config ServerConfig) error {
	server, err := NewServer(game, config)
	if err != nil {
		return err
	}
	return server.Run(ctx)
}

// NewServer starts the room "main" and listens. Clients are let in once Run is
// called, which also frees everything at its end.
func NewServer(game *Game, config ServerConfig) (s *Server, err error) {
	config.Logger = cmp.Or(config.Logger, slog.Default())
	s = &Server{config: config, listener: config.Listener}
	if s.listener == nil {
		s.listener, err = quic.Listen(cmp.Or(config.Listen, DefaultListen), quic.Config{CertFile: config.CertFile, KeyFile: config.KeyFile})
		if err != nil {
			return nil, err
		}
	}
	if s.main, err = newHost(s, game, transport.DefaultRoom); err != nil {
		s.listener.Close()
		return nil, err
	}
	return s, nil
}

// URL returns the join URL. If the server listens on every address, its host is
// the loopback one; other computers put the server's name in its place.
func (s *Server) URL() string {
	url := transport.URL{Host: s.listener.Addr().String(), Room: transport.DefaultRoom}
	if host, port, err := net.SplitHostPort(url.Host); err == nil && net.ParseIP(host).IsUnspecified() {
		url.Host = net.JoinHostPort("127.0.0.1", port)
	}
	if pinned, has := s.listener.(interface{ Pin() string }); has {
		url.Pin = pinned.Pin()
	}
	return url.String()
}

// Run serves until ctx ends. Then it tells the clients, waits for their
// connections to close, and returns nil.
func (s *Server) Run(ctx context.Context) error {
	s.config.Logger.Info("serving", "game", s.main.game.Settings.Name, "url", s.URL())
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	var roomErr error
	running.Go(func() {
		defer stop()
		roomErr = s.main.run(ctx)
	})
	acceptErr := s.accept(ctx, &running)
	stop()
	s.listener.Close()
	running.Wait()
	s.config.Logger.Info("stopped")
	return errors.Join(roomErr, acceptErr)
}

func (s *Server) accept(ctx context.Context, running *sync.WaitGroup) error {
	for {
		conn, err := s.listener.Accept(ctx)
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
	handshake, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	keep := context.AfterFunc(handshake, conn.Abort)
	request, err := netsync.ReadRequest(conn)
	if err == nil && request.Room != s.main.name && request.Room != transport.AnyRoom {
		err = fmt.Errorf("there is no room %.64q; this server has the room %q", request.Room, s.main.name)
		wire.Refuse(conn, wire.CloseRefused, err.Error()) // within the timeout: the peer may not be reading
	}
	if !keep() || err != nil {
		s.config.Logger.Debug("a handshake failed", "address", conn.RemoteAddr().String(), "cause", cmp.Or(handshake.Err(), err))
		return
	}
	s.main.serve(conn, request)
}
