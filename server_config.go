package tickwire

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/internal/server/defaults"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/signin"
)

const minAdminTokenBytes = 16

// ServerConfig holds a server's settings. The zero value works.
type ServerConfig struct {
	// Listen is the address for players, over UDP, and for the operator's routes,
	// over TCP. Port 0 picks a free one. Default "127.0.0.1:4433".
	Listen string
	// CertFile and KeyFile name a PEM certificate chain and its key. Without them the
	// server makes its own, its join URL has a pin, and its routes are plain HTTP.
	CertFile, KeyFile string
	// Listener, if set, is used instead of the three above, and the routes are only
	// at Server.Handler. The server closes it.
	Listener transport.Listener
	// Origins lists other sites whose pages may join, as in "https://example.com", or "*" for
	// any. The server also answers to their host names, so list its own if that is not
	// the machine's name or in the certificate.
	Origins []string

	// Seed, if set, is mixed with each room's name to seed it. Otherwise each room
	// draws a secret seed.
	Seed *uint64
	// Watch reloads the game whenever a script, an asset, an image or a module in its folder
	// is saved, and logs the outcome. The game must come from Load; see ErrNoFolder. It also
	// lets players bring any module, whatever Settings.Uploads says.
	Watch bool

	// Data names a folder in which the rooms and the server's identity are saved, so that
	// they outlast a restart. Once the saves of stopped rooms fill DataQuotaMiB, rooms
	// without a save are refused. Without Data or Cluster, the rooms of a game whose
	// Settings.KeepsData are saved in memory, until the server stops.
	Data         string
	DataQuotaMiB int // default 1,024
	// Cluster, instead of Data, saves them in NATS. DataQuotaMiB then counts the saves of all its rooms.
	Cluster ClusterConfig
	// AllowDataLoss restores a save even if the game no longer has a place for some of it.
	// What is dropped is logged, and stays in a copy of the save. Otherwise such a room does not start.
	AllowDataLoss bool
	// RenamedFrom is a former Settings.Name of the game. The saves that have it get the present
	// name when the server starts. Any other game's saves keep the server from starting.
	RenamedFrom string
	// Record names a folder that gets a recording of each room, ROOM.replay. It does not go with Watch.
	Record string

	MaxRooms             int           // running at once; default 1,000
	MaxNewRoomsPerSecond int           // in bursts of MaxRooms; default 20
	EmptyRoomTimeout     time.Duration // after which a room without players stops, except "main"; default 30 s

	// SignIn says who a client is. Without it, all are guests and a token is refused.
	SignIn signin.Func
	// AdminToken guards metrics and profiles. It has at least 16 bytes. By default
	// the server draws one, and logs it.
	AdminToken string

	MaxConnections           int           // default 10,000
	MaxConnectionsPerAddress int           // an IPv6 /64 counts as one address; default 2,000
	MaxConnectsPerSecond     int           // new connections; one address gets half; default 1,000
	HandshakeTimeout         time.Duration // for a client's hello and its sign-in; default 10 s

	// ModuleMemoryMiB caps what all players' server.lua may keep. Each counts as 2 MiB,
	// and past the cap uploads are refused. Default 2,048.
	ModuleMemoryMiB int

	Logger *slog.Logger      // default slog.Default()
	Print  func(line string) // gets what scripts print; default the logger
}

func (c ServerConfig) withDefaults() ServerConfig {
	c.Listen = cmp.Or(c.Listen, defaults.Listen)
	c.AdminToken = cmp.Or(c.AdminToken, rand.Text())
	c.MaxConnections = cmp.Or(c.MaxConnections, defaults.MaxConnections)
	c.MaxConnectionsPerAddress = cmp.Or(c.MaxConnectionsPerAddress, defaults.MaxConnectionsPerAddress)
	c.MaxConnectsPerSecond = cmp.Or(c.MaxConnectsPerSecond, defaults.MaxConnectsPerSecond)
	c.HandshakeTimeout = cmp.Or(c.HandshakeTimeout, defaults.HandshakeTimeout)
	c.MaxRooms = cmp.Or(c.MaxRooms, defaults.MaxRooms)
	c.MaxNewRoomsPerSecond = cmp.Or(c.MaxNewRoomsPerSecond, defaults.MaxNewRoomsPerSecond)
	c.EmptyRoomTimeout = cmp.Or(c.EmptyRoomTimeout, defaults.EmptyRoomTimeout)
	c.DataQuotaMiB = cmp.Or(c.DataQuotaMiB, defaults.DataQuotaMiB)
	c.Logger = cmp.Or(c.Logger, slog.Default())
	return c
}

func (c ServerConfig) validate(game *Game) error {
	switch {
	case c.Watch && (game.origin == nil || !game.origin.onDisk):
		return fmt.Errorf("%w to watch", ErrNoFolder)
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
	}
	return nil
}
