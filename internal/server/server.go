package server

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/gamefiles"
	"github.com/tickwire/tickwire/internal/gamefiles/watch"
	"github.com/tickwire/tickwire/internal/server/metrics"
	"github.com/tickwire/tickwire/internal/server/origins"
	"github.com/tickwire/tickwire/internal/server/rooms"
	"github.com/tickwire/tickwire/internal/server/serverconfig"
	"github.com/tickwire/tickwire/internal/storage/cluster"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/web"
	"github.com/tickwire/tickwire/internal/wire/tickets"
	"github.com/tickwire/tickwire/scripting/backend"
)

// shutdownTimeout is how long a server whose rooms have stopped waits for its connections,
// its sign-in hooks and a reload.
const shutdownTimeout = 4 * time.Second

// ErrNoFolder is the cause when a game has no files to read again or to watch.
var ErrNoFolder = errors.New("the game has no folder")

// Game is what a server needs from a game: what its rooms need, and access to its files.
type Game interface {
	rooms.Game
	Images() gamefiles.Images
	Warnings() []string
	// Dir returns the path of the game's folder, or "" if the game does not come from the disk.
	Dir() string
	// Reads reports whether a slash path in the game's folder matters to the game.
	Reads(name string) bool
	// Reread returns the game that the folder holds at present.
	Reread() (Game, error)
}

// Server hosts a game's rooms for clients.
type Server struct {
	Rooms     *rooms.Set
	Listeners *Listeners

	game           Game // as it was at the start, before any reload
	config         serverconfig.Config
	generatedToken bool // the server has made up the admin token, so it has to tell the operator
	hasProfiles    bool // set only if that is the reason for having a store

	store      saves.Store   // nil if rooms are not saved
	node       *cluster.Node // the same as store in a cluster, and otherwise nil
	origins    *origins.Policy
	pages      *web.Site
	metrics    *metrics.Server
	handshaker *handshaker
	watched    *watch.Folder // nil without Config.Watch

	refusedEdit atomic.Pointer[string] // why the latest reload was refused; nil if it was not
}

// New starts the room "main" and listens. Clients are let in once Run is called.
func New(game Game, config serverconfig.Config) (*Server, error) {
	s := &Server{game: game, config: serverconfig.WithDefaults(config), generatedToken: config.AdminToken == ""}
	s.Listeners = &Listeners{players: config.Listener}
	err := s.open()
	if errors.Is(err, rooms.ErrNeedsStore) {
		err = s.reopenWithStore()
	}
	if err != nil {
		if s.watched != nil {
			s.watched.Close()
		}
		s.Listeners.close()
		return nil, errors.Join(err, s.closeStore())
	}
	return s, nil
}

func (s *Server) open() error {
	c := s.config
	if c.Watch && s.game.Dir() == "" {
		return fmt.Errorf("%w to watch", ErrNoFolder)
	}
	if err := serverconfig.Validate(c); err != nil {
		return err
	}
	identity, err := s.openStore()
	if err != nil {
		return err
	}
	if s.origins, err = origins.New(c.Origins, s.nodeAddresses); err != nil {
		return err
	}
	if err := s.Listeners.open(c, identity, s.origins); err != nil {
		return err
	}
	if err := s.joinCluster(); err != nil {
		return err
	}
	limiter, modules := newConnectionLimiter(c), backend.NewPool(c.ModuleMemoryMiB)
	s.metrics = metrics.New(limiter.count, modules)
	if c.Watch { // Watching begins before the rooms start, so that a file saved during OnStart is noticed.
		s.watched = watch.Open(s.game.Dir(), s.game.Reads)
	}
	described := web.Describe(s.game.Settings(), s.game.Kinds())
	described.Watch = c.Watch
	s.pages = web.New(described, s.game.Images(), s.connectInfo, c.Logger)
	sealer := tickets.NewSealer(identity)
	s.Rooms, err = rooms.New(s.game, c, s.store, identity, sealer, modules, s.metrics)
	s.handshaker = &handshaker{
		config: c, commandLimits: rooms.LargestCommand(s.game), limiter: limiter, rooms: s.Rooms, metrics: s.metrics,
		tickets: sealer, refusing: make(chan struct{}, maxRefusing),
	}
	return err
}

// Run serves until ctx ends. Then it stops the rooms, waits for the connections, and frees everything.
func (s *Server) Run(ctx context.Context) error {
	s.logURLs()
	if s.config.PrebuildClient {
		s.pages.Prebuild()
	}
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	var roomErr error
	roomsStopped, markRoomsStopped := context.WithCancel(context.Background())
	s.handshaker.roomsStopped = roomsStopped
	go func() {
		defer markRoomsStopped()
		roomErr = s.Rooms.Run(ctx)
	}()
	running.Go(func() { s.serveRoutes(ctx) })
	if s.watched != nil {
		running.Go(func() { s.reloadOnChange(ctx) })
	}
	// This accept ends only with ctx.
	running.Go(func() { _ = s.handshaker.accept(ctx, s.Listeners.webSockets.Accept, &running) })
	acceptErr := s.handshaker.accept(ctx, s.Listeners.players.Accept, &running)
	stop()
	s.Listeners.players.Close()
	s.Listeners.webSockets.Close()
	s.pages.Close()
	<-roomsStopped.Done()
	stalled := waitWithin(&running, shutdownTimeout)
	s.config.Logger.Info("stopped")
	return errors.Join(roomErr, acceptErr, stalled, s.closeStore())
}

func (s *Server) logURLs() {
	l := s.Listeners
	attributes := []any{"game", s.game.Settings().Name, "url", l.JoinURL()}
	if l.http != nil {
		attributes = append(attributes, "page", l.PageURL(), "routes", l.routesURL())
	}
	if s.generatedToken {
		attributes = append(attributes, "adminToken", s.config.AdminToken)
	}
	if s.generatedToken && l.http != nil {
		attributes = append(attributes, "inspector", l.routesURL()+"/inspector/#token="+s.config.AdminToken)
	}
	s.config.Logger.Info("serving", attributes...)
}

// ReloadCertificate reads the certificate's files again, if the server has any.
func (s *Server) ReloadCertificate() error {
	files := s.Listeners.certificate
	if files == nil {
		return nil
	}
	if err := files.Reload(); err != nil {
		return err
	}
	leaf := files.Current().Leaf
	s.origins.SetCertificate(leaf)
	s.config.Logger.Info("the certificate has been read again", "expires", leaf.NotAfter)
	return nil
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
