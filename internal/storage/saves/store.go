package saves

import (
	"context"
	"errors"
)

// ErrQuota is the cause when a room without a save is refused, because the saves of
// stopped rooms have filled their quota.
var ErrQuota = errors.New("the server has no room for more saves")

// Store keeps the saves of a server's rooms. It is safe for concurrent use.
type Store interface {
	// Identity returns the server's private key. The first time ever, create makes it.
	Identity(ctx context.Context, create func() ([]byte, error)) ([]byte, error)
	// Has reports whether a room is claimed or has left a save, good or not.
	Has(ctx context.Context, room string) bool
	// Rooms lists, in order, the rooms that may have a save.
	Rooms(ctx context.Context) ([]string, error)
	// Peek returns the body that Claim would find, or nil if there is none. It changes nothing.
	Peek(ctx context.Context, room string) ([]byte, error)
	// Claim takes the sole right to run a room. A save that cannot be read is an
	// error, and stays as it is.
	Claim(ctx context.Context, room string) (Claim, Save, error)
	// Close is called after the last claim has ended.
	Close() error
}

// Save is what a room left behind.
type Save struct {
	Body []byte // nil for a room that has none
	// Final says that nothing has happened in the room since. Otherwise it ran on, and
	// that is lost.
	Final bool
}

// Claim is the right to run one room. Release or Drop ends it. Its methods are called
// one at a time.
type Claim interface {
	// Held ends if the right is lost, after which the room has to stop. It may be called at any time.
	Held() context.Context
	// Write replaces the room's save, whole or not at all. It does not keep body.
	Write(ctx context.Context, body []byte) error
	// KeepCopy stores a body that no later save replaces and Drop leaves alone. It returns
	// where the operator finds the copy.
	KeepCopy(ctx context.Context, body []byte) (where string, err error)
	// Release keeps the last save, for the next claim to get with this Final.
	Release(ctx context.Context, final bool) error
	// Drop deletes the room's save.
	Drop(ctx context.Context) error
}
