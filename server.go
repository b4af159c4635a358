package tickwire

import (
	"context"
	"net/http"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/gamefiles"
	"github.com/tickwire/tickwire/internal/server"
	"github.com/tickwire/tickwire/internal/server/rooms"
	"github.com/tickwire/tickwire/internal/server/serverconfig"
	"github.com/tickwire/tickwire/internal/server/services"
	"github.com/tickwire/tickwire/internal/storage/cluster"
	"github.com/tickwire/tickwire/scripting/module"
)

// ServerConfig holds a server's settings: its address and certificate, where rooms are saved, the
// sign-in and the limits. The zero value works. [serverconfig.Config] describes each field:
//
//	go doc github.com/tickwire/tickwire/internal/server/serverconfig.Config
type ServerConfig = serverconfig.Config

// ClusterConfig makes a server one node of several, which share their rooms, their saves and
// their identity through NATS JetStream. [cluster.Config] describes each field:
//
//	go doc github.com/tickwire/tickwire/internal/storage/cluster.Config
type ClusterConfig = cluster.Config

// ServiceConfig is an HTTP service that a game may call: its URL, and perhaps a bearer Token.
type ServiceConfig = services.Service

// RoomInfo describes a running room, as its last tick left it.
type RoomInfo struct {
	Name       string
	Kind       string
	Players    int // the players who have a seat, connected or not
	MaxPlayers int
	Open       bool // a new player could join
	Listed     bool // strangers may find the room
	Tick       uint64
	Paused     bool // the operator has paused the room in the inspector
}

// ErrNoRoom is the cause when Server.Send finds no room with the given name.
var ErrNoRoom = rooms.ErrNoRoom

// Server hosts a game's rooms for clients.
type Server struct{ server *server.Server }

// Serve runs a game until ctx ends, and logs its join URL.
func Serve(ctx context.Context, game *Game, config ServerConfig) error {
	s, err := NewServer(game, config)
	if err != nil {
		return err
	}
	return s.Run(ctx)
}

// NewServer starts the room "main" and listens. Clients are let in once Run is called. Run also frees the server's
// resources before it returns.
func NewServer(game *Game, config ServerConfig) (*Server, error) {
	s, err := server.New(game.served(), config)
	if err != nil {
		return nil, err
	}
	return &Server{s}, nil
}

// Run serves until ctx ends. Then it saves the rooms, tells the clients, and waits for their
// connections to close. It returns nil unless a last save has failed, or the game's Go code
// has stalled. A stalled goroutine is left behind, so the program should then exit.
func (s *Server) Run(ctx context.Context) error { return s.server.Run(ctx) }

// URL returns the join URL. If the server listens on every address, the URL has the
// loopback address; other computers put the server's name in its place.
func (s *Server) URL() string { return s.server.Listeners.JoinURL() }

// PageURL returns the link to the game's page for browsers, with the same host as URL.
// It is empty if the server was given a Listener: the page is then wherever Handler is served.
func (s *Server) PageURL() string { return s.server.Listeners.PageURL() }

// Handler returns the routes: the pages, /healthz and /rooms, and with the admin token /metrics,
// /debug/pprof/, /inspector/api/ and /rooms/NAME/commands/. Run serves the routes itself, unless the
// server was given a Listener.
func (s *Server) Handler() http.Handler { return s.server.Handler() }

// ReloadCertificate reads CertFile and KeyFile again, for new connections. Open connections carry
// on. After an error the old certificate stays in force. A server without those files does nothing.
func (s *Server) ReloadCertificate() error { return s.server.ReloadCertificate() }

// Rooms returns the running rooms, sorted by name, whether or not they are listed.
func (s *Server) Rooms() (list []RoomInfo) {
	for _, info := range s.server.Rooms.List() {
		list = append(list, RoomInfo(info))
	}
	return list
}

// Send is Room.Send for one of the server's rooms, and is safe on any goroutine. If the room has stopped, Send
// restores it, and ctx bounds the wait for that. Send creates no new room. In a cluster, if another node runs the
// room, the error names that node.
func (s *Server) Send(ctx context.Context, room, command string, params ecs.Fields, delay float64) error {
	return s.server.Rooms.Send(ctx, room, command, params, delay)
}

// servedGame adapts a Game to the interface server.Game, without adding to the methods that users see.
type servedGame struct {
	*Game
	settings Settings // as they were when the server got the game
	kinds    gamefiles.Kinds
}

func (g *Game) served() servedGame { return servedGame{g, g.Settings, g.servedKinds(g.Settings)} }

func (g servedGame) Settings() Settings        { return g.settings }
func (g servedGame) Kinds() gamefiles.Kinds    { return g.kinds }
func (g servedGame) Modules() []*module.Module { return g.modules }
func (g servedGame) Reads(name string) bool    { return g.maps.Reads(name) }
func (g servedGame) Images() gamefiles.Images  { return g.images }

func (g servedGame) PrepareReload(room *Room) (rooms.Reload, error) { return g.prepareReload(room) }

func (g servedGame) Dir() string {
	if g.origin == nil || !g.origin.onDisk {
		return ""
	}
	return g.origin.name
}

func (g servedGame) Reread() (server.Game, error) {
	next, err := g.Game.Reread()
	if err != nil {
		return nil, err
	}
	return servedGame{next, g.settings, next.servedKinds(g.settings)}, nil
}
