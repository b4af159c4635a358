package saves

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// Memory is a Store whose saves last as long as the process.
type Memory struct {
	mu    sync.Mutex
	rooms map[string]*memoryRoom // the rooms that are locked or have a save
	quota quota
}

type memoryRoom struct {
	sealed        []byte // nil until the first save; replaced, and never changed
	final, locked bool
}

var _ Store = (*Memory)(nil)

// NewMemory returns an empty store. quotaBytes is as in FolderConfig.
func NewMemory(quotaBytes int64) *Memory {
	return &Memory{rooms: map[string]*memoryRoom{}, quota: quota{limit: quotaBytes, rooms: map[string]int64{}}}
}

// Identity implements Store. A server asks for its key only once, so Memory does not keep the key.
func (*Memory) Identity(_ context.Context, create func() ([]byte, error)) ([]byte, error) {
	return create()
}

// Has implements Store.
func (m *Memory) Has(_ context.Context, room string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.rooms[room] != nil
}

// Rooms implements Store.
func (m *Memory) Rooms(context.Context) ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Sorted(maps.Keys(m.rooms)), nil
}

// Peek implements Store.
func (m *Memory) Peek(_ context.Context, room string) ([]byte, error) {
	var sealed []byte
	m.mu.Lock()
	if r := m.rooms[room]; r != nil {
		sealed = r.sealed
	}
	m.mu.Unlock()
	if sealed == nil {
		return nil, nil
	}
	return Unseal(sealed)
}

// Lock implements Store.
func (m *Memory) Lock(ctx context.Context, room string) (Lock, Save, error) {
	final, err := m.noteRunning(room)
	if err != nil {
		return nil, Save{}, fmt.Errorf("room %s: %w", room, err)
	}
	body, err := m.Peek(ctx, room)
	return memoryLock{m, room}, Save{Body: body, Final: final}, err
}

func (m *Memory) noteRunning(room string) (wasFinal bool, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.rooms[room]
	switch {
	case r == nil:
		if err := m.quota.admit(room); err != nil {
			return false, err
		}
		r = &memoryRoom{}
	case r.locked:
		return false, errRunning
	}
	m.rooms[room], r.locked = r, true
	m.quota.set(room, 0)
	return r.final, nil
}

// Close implements Store.
func (*Memory) Close() error { return nil }

// memoryLock is a Lock on a room of a Memory.
type memoryLock struct {
	store *Memory
	room  string
}

func (memoryLock) Held() context.Context { return context.Background() }

func (c memoryLock) Write(_ context.Context, body []byte) error {
	sealed := Seal(nil, body)
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	c.store.rooms[c.room].sealed = sealed
	return nil
}

// KeepCopy keeps nothing, since an operator could not get at a copy in memory.
func (memoryLock) KeepCopy(context.Context, []byte) (string, error) { return "", nil }

func (c memoryLock) Release(_ context.Context, final bool) error {
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	r := c.store.rooms[c.room]
	if r.sealed == nil {
		delete(c.store.rooms, c.room)
		return nil
	}
	r.final, r.locked = final, false
	c.store.quota.set(c.room, int64(cap(r.sealed)))
	return nil
}

func (c memoryLock) Delete(context.Context) error {
	c.store.mu.Lock()
	defer c.store.mu.Unlock()
	delete(c.store.rooms, c.room)
	return nil
}
