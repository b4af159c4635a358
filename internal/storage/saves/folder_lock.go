package saves

import (
	"context"
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/netsync/transport"
)

var (
	errEnded   = errors.New("the lock on the room has ended")
	errRunning = errors.New("it is running already")
)

// folderLock is a Lock on a room of a Folder.
type folderLock struct {
	folder *Folder
	room   string
	dir    roomDir
	// current says that the room has a save with this checksum, and that no write has failed since. Only such
	// a save can be final.
	current  bool
	checksum uint64
	inARow   int // see roomDir.write
	ended    bool
}

// Held returns a context that never ends, since the folder's lock lasts as long as the process.
func (*folderLock) Held() context.Context { return context.Background() }

// Lock implements Store.
func (f *Folder) Lock(_ context.Context, room string) (Lock, Save, error) {
	if !transport.ValidRoom(room) {
		return nil, Save{}, fmt.Errorf("room %q: a name is 1 to 64 of a-z, 0-9, _ and -", room)
	}
	if err := f.noteRunning(room); err != nil {
		return nil, Save{}, fmt.Errorf("room %s: %w", room, err)
	}
	c := &folderLock{folder: f, room: room, dir: f.roomDir(room)}
	save, err := c.begin()
	if err != nil {
		c.end()
		return nil, Save{}, fmt.Errorf("room %s: %w", room, err)
	}
	return c, save, nil
}

func (f *Folder) noteRunning(room string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return errClosed
	}
	if f.locked[room] {
		return errRunning
	}
	f.locked[room] = true
	f.quota.set(room, 0)
	return nil
}

func (f *Folder) noteStopped(room string) {
	dir := f.roomDir(room)
	dir.cleanUp()
	bytes := dir.diskBytes()
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.locked, room)
	f.quota.set(room, bytes)
}

func (f *Folder) admit(room string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.quota.admit(room)
}

func (c *folderLock) begin() (Save, error) {
	found, err := c.dir.load(c.folder.log.With("room", c.room))
	if err != nil {
		return Save{}, err
	}
	if found.body == nil {
		if err := c.folder.admit(c.room); err != nil {
			return Save{}, err
		}
	}
	c.current, c.checksum = found.body != nil, found.checksum
	final, err := c.dir.takeFinal(found.checksum)
	return Save{Body: found.body, Final: final && c.current && !found.fallback}, err
}

func (c *folderLock) end() {
	c.ended = true
	c.folder.noteStopped(c.room)
}

func (c *folderLock) Write(_ context.Context, body []byte) error {
	if c.ended {
		return errEnded
	}
	checksum, err := c.dir.write(body, c.inARow)
	c.current, c.checksum = err == nil, checksum
	if c.inARow++; err != nil {
		c.inARow = 0
		c.dir.cleanUp()
	}
	return err
}

func (c *folderLock) KeepCopy(_ context.Context, body []byte) (string, error) {
	if c.ended {
		return "", errEnded
	}
	return c.dir.keepCopy(body)
}

func (c *folderLock) Release(_ context.Context, final bool) error {
	if c.ended {
		return errEnded
	}
	defer c.end()
	if final && c.current {
		if err := c.dir.markFinal(c.checksum); err != nil {
			return fmt.Errorf("noting that the room has stopped: %w", err)
		}
	}
	return nil
}

func (c *folderLock) Delete(context.Context) error {
	if c.ended {
		return errEnded
	}
	defer c.end()
	if err := c.dir.deleteSaves(); err != nil {
		return fmt.Errorf("deleting the save: %w", err)
	}
	return nil
}
