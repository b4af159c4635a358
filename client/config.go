package client

import (
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/frontend"
)

// Config says who joins, and what it wants to hear. The zero value works.
type Config struct {
	Name    string
	Token   string // proves an identity to a server with sign-in; empty for a guest
	Options any    // for the game's OnJoin: numbers, strings, bools, slices and maps

	// ReconnectFor is how long the client keeps dialing after it has lost its
	// connection. Default one minute; negative for not at all.
	ReconnectFor time.Duration

	// Host, if set, makes the client run modules: the game's plain ones, and those
	// that the program adds through Client.Modules. frontend.NewHeadless makes one.
	Host frontend.Host

	// None of these is called before Join has returned.
	OnNotification func(Notification)
	OnStatus       func(Status)
	// OnRollback follows Resumed or Rejoined if the room has lost some of its past.
	OnRollback func(Rollback)

	// MaxReplicaBytes is roughly the most memory that a server can make the replica hold. Default 2 GiB.
	MaxReplicaBytes int

	Logger *slog.Logger // hears of lost connections and wrong checksums; default slog.Default()
}

// Notification is an event from the game.
type Notification struct {
	Name   string
	Entity ecs.Entity // what it is about, or None
	// Data is nil, a bool, a float64, a string, an ecs.Entity, a []any, a map[string]any or a map[any]any.
	Data any
}

// Status is a change in the client's standing with the server.
type Status uint8

// What OnStatus hears. The replica catches up after Resumed and Rejoined, not before.
const (
	Reconnecting Status = iota // the connection is lost; the replica stands still and commands wait
	Resumed                    // the client is back as the same player
	Rejoined                   // the client is back, but its old player was gone; see Client.Player
)

// Stats counts what a client has met.
type Stats struct {
	Bytes                uint64 // of the frames received
	Reconnects           int
	Checksums            int // that agreed
	Mismatches           int // frames that made no sense or had a wrong checksum
	DroppedNotifications uint64
}
