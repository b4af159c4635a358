package tickwire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/admin"
	"github.com/tickwire/tickwire/internal/cluster"
	"github.com/tickwire/tickwire/internal/gate"
	"github.com/tickwire/tickwire/internal/inspector"
	"github.com/tickwire/tickwire/internal/metrics"
	"github.com/tickwire/tickwire/internal/origins"
	"github.com/tickwire/tickwire/internal/rooms"
	"github.com/tickwire/tickwire/internal/saves"
	"github.com/tickwire/tickwire/internal/scripting/reflex"
	"github.com/tickwire/tickwire/internal/web"
	"github.com/tickwire/tickwire/internal/websocket"
	"github.com/tickwire/tickwire/netsync/transport"
)

// Server hosts a game's rooms for clients.
type Server struct {
	game       *Game // as it was at the start
	config     ServerConfig
	ownsSecret bool // the admin token is the server's own, so the operator has to be told
	sockets
	webSockets *websocket.Listener
	origins    *origins.Policy
	pages      *web.Site

	rooms      *rooms.Set
	store      saves.Store // nil if rooms are not saved
	saveEvery  time.Duration
	node       *cluster.Node // the store, if the server is one of a cluster
	advertised string        // that node's address
	watcher    *watcher      // nil without Watch
	gate       *gate.Gate
	modules    *reflex.Pool
	metrics    *metrics.Server
	// refusing bounds the connections past the limits that are being told why.
	refusing chan struct{}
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
func NewServer(game *Game, config ServerConfig) (*Server, error) {
	s := &Server{game: game, config: config.withDefaults(), ownsSecret: config.AdminToken == "", refusing: make(chan struct{}, maxRefusing)}
	s.players, s.webSockets = config.Listener, websocket.NewListener()
	if err := s.open(); err != nil {
		s.watcher.close()
		s.close()
		return nil, errors.Join(err, s.closeStore())
	}
	return s, nil
}

func (s *Server) open() error {
	c := s.config
	if err := cmp.Or(c.validate(s.game), c.validateCluster()); err != nil {
		return err
	}
	identity, err := s.openStore()
	if err != nil {
		return err
	}
	if s.origins, err = origins.New(c.Origins, s.nodeAddresses); err != nil {
		return err
	}
	if s.sockets, err = listen(c, identity, s.origins); err != nil {
		return err
	}
	if err := s.enterCluster(); err != nil {
		return err
	}
	s.gate = gate.New(gate.Limits{Connections: c.MaxConnections, PerAddress: c.MaxConnectionsPerAddress, PerSecond: c.MaxConnectsPerSecond})
	s.modules = reflex.NewPool(c.ModuleMemoryMiB)
	s.metrics = metrics.New(s.gate.Open, s.modules)
	if c.Watch {
		s.watcher = newWatcher(s.game, c.Logger) // first, so that a save during OnStart counts
	}
	s.openPages()
	return s.startRooms()
}

// URL returns the join URL. If the server listens on every address, its host is
// the loopback one; other computers put the server's name in its place.
func (s *Server) URL() string {
	url := transport.URL{Host: cmp.Or(s.advertised, reachable(s.players.Addr())), Room: transport.DefaultRoom}
	if pinned, has := s.players.(interface{ Pin() string }); has {
		url.Pin = pinned.Pin()
	}
	return url.String()
}

func reachable(address net.Addr) string {
	if host, port, err := net.SplitHostPort(address.String()); err == nil && net.ParseIP(host).IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return address.String()
}

// Handler returns the routes: the pages, /healthz and /rooms, and with the admin token
// /metrics, /debug/pprof/ and /inspector/api/. Run serves them itself, unless the server was given a Listener.
func (s *Server) Handler() http.Handler {
	return s.withBrowsers(admin.Handler(admin.Config{
		Token: s.config.AdminToken, Health: s.rooms.Health, Rooms: s.rooms.List, Metrics: s.metrics.Handler(), Others: s.pages,
		Inspector: inspector.Handler(s.rooms),
	}))
}

// Run serves until ctx ends. Then it saves the rooms, tells the clients, and waits for
// their connections to close. It returns nil unless a last save has failed.
func (s *Server) Run(ctx context.Context) error {
	s.announce()
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	var roomErr error
	running.Go(func() { roomErr = s.rooms.Run(ctx) })
	running.Go(func() { s.serveRoutes(ctx) })
	if s.watcher != nil {
		running.Go(func() { s.watcher.run(ctx, s.reload) })
	}
	running.Go(func() { _ = s.accept(ctx, s.webSockets.Accept, &running) }) // it fails only once ctx has ended
	acceptErr := s.accept(ctx, s.players.Accept, &running)
	stop()
	s.players.Close()
	s.webSockets.Close()
	s.pages.Close()
	running.Wait()
	s.config.Logger.Info("stopped")
	return errors.Join(roomErr, acceptErr, s.closeStore())
}

func (s *Server) announce() {
	attributes := []any{"game", s.game.Settings.Name, "url", s.URL()}
	if s.routes != nil {
		attributes = append(attributes, "page", s.PageURL(), "routes", s.routesURL())
	}
	if s.ownsSecret {
		attributes = append(attributes, "adminToken", s.config.AdminToken)
	}
	if s.ownsSecret && s.routes != nil {
		attributes = append(attributes, "inspector", s.routesURL()+"/inspector/#token="+s.config.AdminToken)
	}
	s.config.Logger.Info("serving", attributes...)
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
