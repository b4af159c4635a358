package saves

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/netsync/transport"
)

const (
	// lockFile is never removed, because two servers could then lock two different files with that name.
	lockFile     = "lock"
	identityFile = "identity.key"
	// roomPrefix keeps a room such as "con" from being a name that Windows reserves.
	roomPrefix = "room-"
)

var errClosed = errors.New("the data folder is closed")

// FolderConfig sets up a Folder. The zero value works.
type FolderConfig struct {
	// QuotaBytes is the disk space that stopped rooms may fill before new rooms are
	// refused. Zero means no limit.
	QuotaBytes int64
	// Logger is told about damaged saves. Nil means slog.Default().
	Logger *slog.Logger
}

// Folder is a Store in a directory, which one process at a time can have open.
// It ignores contexts, so a server that is told to stop still writes its last saves.
type Folder struct {
	dir     string
	log     *slog.Logger
	dirLock *flock.Flock
	tickets ticketFiles

	mu     sync.Mutex
	closed bool
	locked map[string]bool
	quota  quota
}

var _ Store = (*Folder)(nil)

// OpenFolder locks dir for this process. It creates dir if that is missing.
func OpenFolder(dir string, config FolderConfig) (*Folder, error) {
	if dir == "" {
		return nil, errors.New("the data folder's name is empty")
	}
	if config.QuotaBytes < 0 {
		return nil, fmt.Errorf("the quota for saves is %d bytes, and cannot be negative", config.QuotaBytes)
	}
	f := &Folder{
		dir:     filepath.Clean(dir),
		log:     cmp.Or(config.Logger, slog.Default()),
		dirLock: flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o600)),
		locked:  map[string]bool{},
		quota:   quota{limit: config.QuotaBytes, rooms: map[string]int64{}},
		tickets: ticketFiles{sweeps: rate.Sometimes{Interval: time.Minute}},
	}
	if err := f.open(); err != nil {
		return nil, fmt.Errorf("data folder %s: %w", dir, errors.Join(err, f.dirLock.Close()))
	}
	return f, nil
}

func (f *Folder) open() error {
	if err := makeDir(f.dir); err != nil {
		return err
	}
	if locked, err := f.dirLock.TryLock(); err != nil {
		return err
	} else if !locked {
		return errors.New("another server is using it; stop that one, or give this one a folder of its own")
	}
	rooms, err := f.Rooms(context.Background())
	if err != nil {
		return err
	}
	for _, room := range rooms {
		f.noteStopped(room)
	}
	f.sweepTickets()
	return remove(filepath.Join(f.dir, draftFile))
}

func (f *Folder) roomDir(room string) roomDir {
	return roomDir(filepath.Join(f.dir, roomPrefix+room))
}

// Has implements Store.
func (f *Folder) Has(_ context.Context, room string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.locked[room] || f.quota.rooms[room] > 0
}

// Rooms implements Store.
func (f *Folder) Rooms(context.Context) (rooms []string, err error) {
	entries, err := os.ReadDir(f.dir)
	for _, entry := range entries {
		if room, ok := strings.CutPrefix(entry.Name(), roomPrefix); ok && transport.ValidRoom(room) {
			rooms = append(rooms, room)
		}
	}
	return rooms, err
}

// Peek implements Store.
func (f *Folder) Peek(_ context.Context, room string) ([]byte, error) {
	found, err := f.roomDir(room).find(readSettled)
	return found.body, err
}

// Identity implements Store. The key is stored with a checksum, because a changed byte could make another
// valid key. A damaged key is never replaced: that would make every join URL invalid.
func (f *Folder) Identity(_ context.Context, create func() ([]byte, error)) ([]byte, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return nil, errClosed
	}
	path := filepath.Join(f.dir, identityFile)
	sealed, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		key, err := create()
		if err == nil {
			err = replaceFile(path, filepath.Join(f.dir, draftFile), key)
		}
		if err != nil {
			return nil, fmt.Errorf("making the server's identity: %w", err)
		}
		return key, nil
	} else if err != nil {
		return nil, fmt.Errorf("server identity: %w", err)
	}
	key, err := Unseal(sealed)
	if errors.Is(err, ErrDamaged) {
		err = fmt.Errorf("%w; restore the file from a backup, or remove it to get a new pin and new join URLs", err)
	}
	if err != nil {
		return nil, fmt.Errorf("server identity %s: %w", path, err)
	}
	return key, nil
}

// Close frees the folder for another server. It fails while any room is still locked.
func (f *Folder) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.locked) > 0 {
		return fmt.Errorf("data folder %s: rooms are still running (%d)", f.dir, len(f.locked))
	}
	f.closed = true
	return f.dirLock.Close()
}
