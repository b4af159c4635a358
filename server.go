package tickwire

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/server/metrics"
	"github.com/tickwire/tickwire/internal/server/origins"
	"github.com/tickwire/tickwire/internal/server/rooms"
	"github.com/tickwire/tickwire/netsync/transport/websocket"
	"github.com/tickwire/tickwire/scripting/backend"
)

// closeWithin is how long a server whose rooms have ended waits for its connections, its
// sign-in hooks and a reload.
const closeWithin = 4 * time.Second

// Server hosts a game's rooms for clients.
type Server struct {
	game       *Game // as it was at the start
	config     ServerConfig
	ownsSecret bool // the admin token is the server's own, so the operator has to be told

	sockets
	browsers
	admission
	storage

	rooms      *rooms.Set
	roomsEnded context.Context // ends once Run has stopped the rooms, or given up on them
	modules    *backend.Pool
	metrics    *metrics.Server
	watcher    *watcher // nil without Watch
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
	s := &Server{game: game, config: config.withDefaults(), ownsSecret: config.AdminToken == ""}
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
	s.admission = newAdmission(c)
	s.modules = backend.NewPool(c.ModuleMemoryMiB)
	s.metrics = metrics.New(s.gate.Open, s.modules)
	if c.Watch {
		s.watcher = newWatcher(s.game, c.Logger) // first, so that a save during OnStart counts
	}
	s.openPages()
	return s.startRooms()
}

// Run serves until ctx ends. Then it saves the rooms, tells the clients, and waits for
// their connections to close. It returns nil unless a last save has failed, or the game's
// Go code has stalled. Then that goroutine is left behind, and the program should exit.
func (s *Server) Run(ctx context.Context) error {
	s.announce()
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	var roomErr error
	roomsEnded, endRooms := context.WithCancel(context.Background())
	s.roomsEnded = roomsEnded
	go func() {
		defer endRooms()
		roomErr = s.rooms.Run(ctx)
	}()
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
	<-roomsEnded.Done()
	stalled := waitWithin(&running, closeWithin)
	s.config.Logger.Info("stopped")
	return errors.Join(roomErr, acceptErr, stalled, s.closeStore())
}

func waitWithin(running *sync.WaitGroup, limit time.Duration) error {
	done := make(chan struct{})
	go func() {
		running.Wait()
		close(done)
	}()
	select {
	case <-done:
		return nil
	case <-time.After(limit):
		return errors.New("a sign-in hook, a reload or a connection has stalled, and is left behind")
	}
}
