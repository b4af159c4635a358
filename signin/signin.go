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
// A Func runs outside the tick, for many clients at once. It should return when ctx ends, since the server
// stops waiting for it then.
type Func func(ctx context.Context, attempt Attempt) (identity string, err error)
