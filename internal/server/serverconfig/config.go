package serverconfig

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/internal/server/services"
	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/internal/storage/cluster"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/signin"
)

// These are the defaults of the fields of Config. The limits allow a load test from one computer.
const (
	DefaultListen                   = "127.0.0.1:4433"
	DefaultCluster                  = "tickwire"
	DefaultMaxConnections           = 10_000
	DefaultMaxConnectionsPerAddress = 2_000
	DefaultMaxConnectsPerSecond     = 1_000
	DefaultHandshakeTimeout         = 10 * time.Second
	DefaultModuleMemoryMiB          = backend.DefaultPoolMiB
	DefaultMaxRooms                 = 1_000
	DefaultMaxNewRoomsPerSecond     = 20
	DefaultEmptyRoomTimeout         = 30 * time.Second
	DefaultDataQuotaMiB             = 1_024
)

const minAdminTokenBytes = 16

// Config holds a server's settings. The zero value works.
type Config struct {
	// Listen is the address for players, over UDP, and for the HTTP routes, over TCP.
	// Port 0 picks a free port. The default is "127.0.0.1:4433".
	Listen string
	// CertFile and KeyFile name a PEM certificate chain and its key. Without them the server makes its own
	// certificate, its join URL has a pin by which clients recognise the server, and its routes are unencrypted
	// HTTP.
	CertFile, KeyFile string
	// Listener, if set, is used instead of the three fields above, and the routes are only
	// available from Server.Handler. The server closes the listener.
	Listener transport.Listener
	// Origins lists other sites whose pages may join, as in "https://example.com", or "*" for
	// any site. The server also answers to their host names, so list the server's own name
	// if that is neither the machine's name nor in the certificate.
	Origins []string
	// PrebuildClient builds the browsers' WebAssembly as soon as the server runs, at a low priority. Otherwise it
	// is built when a page first asks for it.
	PrebuildClient bool
	// Link puts the server behind a simulated network link, for trying a game with lag, jitter and loss. It affects
	// the players' connections, and not the other routes. It cannot be combined with Listener.
	Link transport.Link

	// Seed, if set, is mixed with each room's name to seed the room. Otherwise each room
	// draws a secret seed.
	Seed *uint64
	// Watch reloads the game whenever a script, an asset, an image or a module in its folder
	// is saved, and logs the outcome. The game must come from Load; see ErrNoFolder. Watch also
	// lets players bring any module, whatever Settings.Uploads says.
	Watch bool

	// Data names a folder in which the rooms and the server's identity are saved, so that they outlast a restart.
	// Once the saves of stopped rooms fill DataQuotaMiB, rooms without a save are refused. Without Data or Cluster,
	// the rooms are saved in memory until the server stops, but only if the game keeps players or has profiles.
	Data         string
	DataQuotaMiB int // default 1,024
	// DefaultData, if set, returns the folder to use if Data is empty and the game turns out to need one: for the
	// rooms of a game with profiles, or for the database. It may be called more than once.
	DefaultData func() (folder string, err error)
	// Database holds accounts, profiles, bans and leaderboards. It is a URL like postgres://USER:PASSWORD@HOST/NAME, or
	// the path of a SQLite file. By default it is a file in the data folder, or in memory without one, and is made
	// only if the game uses it. A cluster has no default.
	Database string
	// AdoptDatabase takes over a database that another game, data folder or cluster has used, or one that the saves in
	// Data have not gone with so far. Without it, the server does not start on such a database.
	AdoptDatabase bool
	// Cluster saves the rooms in NATS instead of in Data. DataQuotaMiB then counts the saves of all rooms.
	Cluster cluster.Config
	// AllowDataLoss restores a save even if the game has no place for some of its data. The dropped
	// data is logged, and stays in a copy of the save. Without AllowDataLoss such a room does not start.
	AllowDataLoss bool
	// RenamedFrom is a former Settings.Name of the game. Saves with that name get the present
	// name when the server starts. The saves of any other game keep the server from starting.
	RenamedFrom string
	// Record names a folder that gets a recording of each room, ROOM.replay. It cannot be combined with Watch.
	Record string

	MaxRooms             int           // running at once; default 1,000
	MaxNewRoomsPerSecond int           // in bursts of MaxRooms; default 20
	EmptyRoomTimeout     time.Duration // after which a room without players stops, except "main"; default 30 s

	// Services holds the HTTP services that the game may call, by the names that the game uses.
	Services map[string]services.Service

	// SignIn says who a client is. Without it, all clients are guests and a token is refused.
	SignIn signin.Func
	// AdminToken guards metrics, profiles, commands and the inspector. It has at least 16 bytes. By
	// default the server generates a token and logs it.
	AdminToken string

	MaxConnections           int           // default 10,000
	MaxConnectionsPerAddress int           // an IPv6 /64 counts as one address; default 2,000
	MaxConnectsPerSecond     int           // new connections; one address gets half; default 1,000
	HandshakeTimeout         time.Duration // for a client's hello and its sign-in; default 10 s

	// ModuleMemoryMiB caps the memory of all players' server.lua scripts. Each script counts as
	// 2 MiB, and past the cap uploads are refused. The default is 2,048.
	ModuleMemoryMiB int

	Logger *slog.Logger      // default slog.Default()
	Print  func(line string) // gets what scripts print; default the logger
}

// WithDefaults fills in the fields that are zero. Like Validate it is not a method, because a
// method would be part of tickwire.ServerConfig.
func WithDefaults(c Config) Config {
	c.Listen = cmp.Or(c.Listen, DefaultListen)
	c.AdminToken = cmp.Or(c.AdminToken, rand.Text())
	c.MaxConnections = cmp.Or(c.MaxConnections, DefaultMaxConnections)
	c.MaxConnectionsPerAddress = cmp.Or(c.MaxConnectionsPerAddress, DefaultMaxConnectionsPerAddress)
	c.MaxConnectsPerSecond = cmp.Or(c.MaxConnectsPerSecond, DefaultMaxConnectsPerSecond)
	c.HandshakeTimeout = cmp.Or(c.HandshakeTimeout, DefaultHandshakeTimeout)
	c.MaxRooms = cmp.Or(c.MaxRooms, DefaultMaxRooms)
	c.MaxNewRoomsPerSecond = cmp.Or(c.MaxNewRoomsPerSecond, DefaultMaxNewRoomsPerSecond)
	c.EmptyRoomTimeout = cmp.Or(c.EmptyRoomTimeout, DefaultEmptyRoomTimeout)
	c.DataQuotaMiB = cmp.Or(c.DataQuotaMiB, DefaultDataQuotaMiB)
	c.Logger = cmp.Or(c.Logger, slog.Default())
	return c
}

// Validate returns the first mistake in a config that has passed through WithDefaults.
func Validate(c Config) error {
	if err := c.Link.Check(); err != nil {
		return fmt.Errorf("the simulated link: %w", err)
	}
	if err := accounts.Validate(c.Database); err != nil {
		return err
	}
	if err := services.Check(c.Services); err != nil {
		return err
	}
	switch {
	case c.Listener != nil && !c.Link.IsPerfect():
		return errors.New("a server cannot simulate a link on a Listener that it is given: use quic.Config.Link, or MemoryListener.DialOver")
	case c.Watch && c.Record != "":
		return errors.New("a server cannot both watch and record: a recording holds for one version of a game")
	case min(c.MaxRooms, c.MaxNewRoomsPerSecond, c.DataQuotaMiB) < 0 || c.EmptyRoomTimeout < 0:
		return errors.New("a server's limits on rooms and saves cannot be negative")
	case len(c.AdminToken) < minAdminTokenBytes:
		return fmt.Errorf("the admin token needs at least %d bytes, and has %d", minAdminTokenBytes, len(c.AdminToken))
	case min(c.MaxConnections, c.MaxConnectionsPerAddress, c.MaxConnectsPerSecond) < 0 || c.HandshakeTimeout < 0:
		return errors.New("a server's limits on connections and handshakes cannot be negative")
	case c.ModuleMemoryMiB < 0:
		return errors.New("the cap on modules' memory cannot be negative")
	case c.Cluster == cluster.Config{}:
	case c.Cluster.NATS == "":
		return errors.New("a cluster's settings need the URL of NATS")
	case c.Data != "":
		return errors.New("a node saves its rooms in NATS, and takes no folder for data")
	case c.Watch:
		return errors.New("a node cannot watch its game: all nodes run the same one")
	case c.Cluster.Lease != 0 && c.Cluster.Lease < time.Second:
		return fmt.Errorf("a lease lasts at least a second, not %v", c.Cluster.Lease)
	}
	return nil
}
