package client

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/internal/wire"
)

// These are the outcomes of a command, other than success and a Refusal.
var (
	// ErrOutcomeUnknown means that the player's session ended, or the room crashed, while the command was on its way.
	ErrOutcomeUnknown = errors.New("outcome unknown")
	// ErrNotSent means that the player's session ended before the command could be sent.
	ErrNotSent = errors.New("the command was not sent")
	// ErrMoved means that the player left for another room before the command could run. It is also an ErrNotSent.
	ErrMoved = fmt.Errorf("%w: the player has moved to another room", ErrNotSent)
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

// These are the known codes. A newer server may send others.
const (
	CodeRefused   = Code(wire.CloseRefused)   // The game refused, the name is bad, or the room cannot start.
	CodeVersion   = Code(wire.CloseVersion)   // The server speaks another version of the protocol.
	CodeSignIn    = Code(wire.CloseSignIn)    // The token is missing or bad.
	CodeFull      = Code(wire.CloseFull)      // The room is full.
	CodeBusy      = Code(wire.CloseBusy)      // The server is at one of its limits.
	CodeMalformed = Code(wire.CloseMalformed) // The client broke the protocol.
	CodeStuck     = Code(wire.CloseStuck)     // The client stopped reading.
	CodeReplaced  = Code(wire.CloseReplaced)  // The player has connected from somewhere else.
	CodeLeft      = Code(wire.CloseLeft)      // The player was kicked or removed.
	CodeShutdown  = Code(wire.CloseShutdown)  // The room or the server has ended.
	CodeSuspended = Code(wire.CloseSuspended) // The room has stopped, and will be restored.
)

// ServerError is a server's reason for ending the connection. Reason is for people, and may be a
// game's own text.
type ServerError struct {
	Code   Code
	Reason string
}

func (e *ServerError) Error() string { return "the server ended the connection: " + e.Reason }
