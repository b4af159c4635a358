package client

import (
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/systems"
)

// Config says who joins, and which callbacks to call. The zero value works.
type Config struct {
	Name    string
	Token   string // proves an identity to a server with sign-in; empty for a guest
	Options any    // for the game's OnJoin: numbers, strings, bools, slices and maps

	// GuestSecret gives a guest the same account, and so the same profile, each time it joins. Use 16 to 128 random
	// bytes, as from crypto/rand.Text, keep them, and use other bytes for each server. Without a secret, a guest's
	// account lasts as long as the client.
	GuestSecret string

	// ReconnectFor is how long the client keeps dialing after it has lost its
	// connection. Default one minute; negative for not at all.
	ReconnectFor time.Duration

	// Host, if set, makes the client run modules: the game's modules that have no server.lua, and
	// those that the program adds through Client.Modules. frontend.NewHeadless returns a Host.
	Host frontend.Host

	// Predicted declares the predicted rules of a game that is written in Go. It is the function that the server has
	// given to Game.SetupPredicted. The rules of predicted.lua come from the server, and need no setting.
	Predicted func(*systems.Simulation) error

	// No callback is called before Join has returned.
	OnNotification func(Notification)
	OnStatus       func(Status)
	// OnPredicted is called when the prediction has reached a new tick. Next does not return for that.
	OnPredicted func()
	// OnRollback follows Resumed or Rejoined if the room has gone back to an earlier tick, as after a crash.
	OnRollback func(Rollback)
	// OnMove follows Moving, once the replica holds the room in which the player has arrived.
	OnMove func(Move)

	// MaxReplicaBytes is roughly the most memory that a server can make the replica hold. Default 2 GiB.
	MaxReplicaBytes int

	Logger *slog.Logger // gets lost connections and wrong checksums; default slog.Default()
}

// Notification is an event from the game. It has three fields:
//
//	Name   string
//	Entity ecs.Entity // the entity that the event is about, or None
//	Data   any
//
// Data is nil, a bool, a float64, a string, an ecs.Entity, a []any, a map[string]any or a map[any]any.
type Notification = payload.Notification

// Status is a change in the client's connection to the server.
type Status uint8

// OnStatus gets these values. The replica catches up after Resumed and Rejoined, not before.
const (
	Reconnecting Status = iota // The connection is lost. The replica stands still, and commands wait.
	Resumed                    // The client is back as the same player.
	Rejoined                   // The client is back as a new player, since its old player was gone; see Client.Player.
	Moving                     // The player has left for another room. Until OnMove, the replica stands still and Send returns ErrMoved.
)

// Stats counts what has happened to a client.
type Stats struct {
	Bytes                uint64 // the total size of the frames received
	Reconnects           int
	Checksums            int // the checksums from the server that matched the replica
	Mismatches           int // the frames that could not be decoded or had a wrong checksum
	DroppedNotifications uint64
	PredictedTicks       int    // not counting replays
	Corrections          int    // the batches that showed a prediction to be wrong
	LateInputs           uint64 // the commands and inputs that reached the server after the tick that they were predicted for
}
