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
	// Identity returns the server's private key. If the store has no key yet, create makes it.
	Identity(ctx context.Context, create func() ([]byte, error)) ([]byte, error)
	// Has reports whether a room is locked or has a save, even a damaged save.
	Has(ctx context.Context, room string) bool
	// Rooms lists, in order, the rooms that may have a save.
	Rooms(ctx context.Context) ([]string, error)
	// Peek returns the body that Lock would find, or nil if there is none. It changes nothing.
	Peek(ctx context.Context, room string) ([]byte, error)
	// Lock takes the sole right to run a room, and returns the room's last save. A save that cannot be read is
	// an error, and stays as it is.
	Lock(ctx context.Context, room string) (Lock, Save, error)
	// Close is called after the last lock has ended.
	Close() error
}

// Save is a room's last saved state.
type Save struct {
	Body []byte // nil for a room that has no save
	// Final says that nothing happened in the room after this save. Otherwise the room ran on, and that
	// progress is lost.
	Final bool
}

// Lock is the sole right to run one room and to write its saves. Release or Delete ends the lock. Its methods
// are called one at a time.
type Lock interface {
	// Held returns a context that ends if the lock is lost, after which the room has to stop. Held may be
	// called at any time.
	Held() context.Context
	// Write replaces the room's save, whole or not at all. It does not keep body.
	Write(ctx context.Context, body []byte) error
	// KeepCopy stores a backup of body, which neither a later save nor Delete removes. It returns where the
	// operator finds the backup.
	KeepCopy(ctx context.Context, body []byte) (where string, err error)
	// Release ends the lock and keeps the last save. The next lock gets that save, with final as its Final.
	Release(ctx context.Context, final bool) error
	// Delete ends the lock and deletes the room's save.
	Delete(ctx context.Context) error
}
