package client

import (
	"errors"
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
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

	// Neither is called before Join has returned.
	OnNotification func(Notification)
	OnStatus       func(Status)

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

// The outcomes of a command, other than success and a Refusal.
var (
	// ErrOutcomeUnknown means that the player's session ended, or the room crashed, while the command was on its way.
	ErrOutcomeUnknown = errors.New("outcome unknown")
	// ErrNotSent means that the player's session ended before the command could be sent.
	ErrNotSent = errors.New("the command was not sent")
)

// ErrClosed is what a client's methods return after Close.
var ErrClosed = errors.New("the client is closed")

// errInCallback keeps one frame from being applied in the middle of another.
var errInCallback = errors.New("a callback may call Send and Close, but not Next or Poll")

// Refusal is the server's reason for not running a command.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Code says why a server has ended a connection.
type Code uint8

// String returns a word such as "full".
func (c Code) String() string { return wire.CloseCode(c).String() }

// The codes. A later server may send others.
const (
	CodeRefused   = Code(wire.CloseRefused)   // by the game, or because there is no such room
	CodeVersion   = Code(wire.CloseVersion)   // the server speaks another version of the protocol
	CodeSignIn    = Code(wire.CloseSignIn)    // the token is missing or bad
	CodeFull      = Code(wire.CloseFull)      // the room has no free seat
	CodeBusy      = Code(wire.CloseBusy)      // the server is at one of its limits
	CodeMalformed = Code(wire.CloseMalformed) // the client broke the protocol
	CodeStuck     = Code(wire.CloseStuck)     // the client stopped reading
	CodeReplaced  = Code(wire.CloseReplaced)  // the player has connected from somewhere else
	CodeLeft      = Code(wire.CloseLeft)      // the player was kicked or removed
	CodeShutdown  = Code(wire.CloseShutdown)  // the room or the server has ended
	CodeSuspended = Code(wire.CloseSuspended) // the room has stopped, and will be restored
)

// ServerError is a server's last word. Reason is for people, and may be a game's own text.
type ServerError struct {
	Code   Code
	Reason string
}

func (e *ServerError) Error() string { return "the server ended the connection: " + e.Reason }
