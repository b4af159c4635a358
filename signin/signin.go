package signin

import (
	"context"
	"net"
)

// Attempt is what a client offers when it connects.
type Attempt struct {
	Token   string // empty if it has none
	Name    string // the name that it wants to play under
	Room    string
	Address net.Addr
}

// Func returns the identity that an attempt proves, which becomes Player.identity,
// or "" to let the client in as a guest. The text of an error goes to the client.
//
// It runs off the tick, for many clients at once, and should return when ctx ends:
// the server does not wait for it any longer.
type Func func(ctx context.Context, attempt Attempt) (identity string, err error)
