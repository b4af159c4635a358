package rooms

// A stopped room usually waits for a client. This file starts those that cannot wait; see saveBody.isUnfinished.

import (
	"context"
	"errors"
	"hash/crc32"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/netsync"
)

const (
	// wakeAgainAfter is the pause after a room could not be woken, as when the server has too many rooms.
	wakeAgainAfter = 2 * time.Second
	// wakeFailedAfter is when a room that has failed is woken. It may well fail again.
	wakeFailedAfter = 10 * time.Second
	// watchNodesEvery is how often a node looks whether another has gone.
	watchNodesEvery = time.Second
)

// errNoSave is why a room does not start that may only be restored.
var errNoSave = errors.New("there is no such room")

// restore returns the runner of a room once that runs on this server, but starts no room that lacks a save. If the
// error is errNoSave, the room has had neither a save nor a run at some moment during this call.
func (s *Set) restore(ctx context.Context, name string) (*roomRunner, error) {
	if err := s.place(ctx, netsync.Request{Room: name, WasSent: true}); err != nil {
		return nil, err
	}
	s.mutex.Lock()
	earlier := s.runners[name]
	r, err := s.runnerForLocked(name, beginning{kind: mainKind, listed: name == mainRoom, needsSave: name != mainRoom})
	s.mutex.Unlock()
	if err != nil {
		return nil, err
	}
	if err := r.awaitStart(ctx); err != nil && r == earlier {
		return nil, errStopped // That runner's error is about a moment before this call.
	} else if err != nil {
		return nil, err
	}
	return r, nil
}

func isElsewhere(err error) bool {
	_, isMoved := errors.AsType[movedError](err)
	return isMoved || errors.Is(err, saves.ErrElsewhere)
}

// wake starts a room if it is unfinished and runs nowhere. It reports false if it should be tried again.
func (s *Set) wake(name string) (isSettled bool) {
	if name == mainRoom || s.store == nil || s.isRunning(name) {
		return true
	}
	ctx, cancel := context.WithTimeout(s.ctx, storeTimeout)
	defer cancel()
	if err := s.place(ctx, netsync.Request{Room: name, WasSent: true}); err != nil {
		return isElsewhere(err)
	}
	body, err := s.store.Peek(ctx, name)
	if err != nil {
		return s.cluster == nil || errors.Is(err, saves.ErrDamaged) // The check of the saves reports damage.
	}
	if from, _ := parseSaveBody(body); !from.isUnfinished {
		return true
	}
	_, err = s.restore(ctx, name)
	_, isLimit := errors.AsType[limitError](err)
	isPassing := isLimit || errors.Is(err, errStopped) || errors.Is(err, saves.ErrUnavailable) || ctx.Err() != nil
	return !isPassing // A room that cannot start has logged why.
}

// wakeAll wakes rooms, and keeps trying until each is settled or the server stops.
func (s *Set) wakeAll(names []string) {
	for {
		names = slices.DeleteFunc(names, func(name string) bool { return s.ctx.Err() != nil || s.wake(name) })
		if len(names) == 0 || !wait.Sleep(s.ctx, wakeAgainAfter) {
			return
		}
	}
}

// wakeLater wakes a room after a while, unless the server has stopped by then.
func (s *Set) wakeLater(name string, after time.Duration) {
	go func() {
		if wait.Sleep(s.ctx, after) {
			s.wakeAll([]string{name})
		}
	}()
}

// wakeSaved wakes those of the saved rooms that pass a filter.
func (s *Set) wakeSaved(filter func(name string) bool) {
	names, err := s.store.Rooms(s.ctx)
	for ; err != nil; names, err = s.store.Rooms(s.ctx) {
		if !wait.Sleep(s.ctx, wakeAgainAfter) {
			return
		}
	}
	s.wakeAll(slices.DeleteFunc(names, func(name string) bool { return !filter(name) }))
}

// keepWaking wakes the rooms that this server's last run has left, and then those of each node that goes.
func (s *Set) keepWaking() {
	if s.store == nil {
		return
	}
	go s.wakeSaved(func(string) bool { return true })
	for before := s.nodeList(); s.cluster != nil && wait.Sleep(s.ctx, watchNodesEvery); {
		nodes := s.nodeList()
		if slices.ContainsFunc(before, func(node string) bool { return !slices.Contains(nodes, node) }) {
			go s.wakeSaved(s.looksAfter)
		}
		before = nodes
	}
}

func (s *Set) nodeList() []string {
	if nodes := s.nodes.Load(); nodes != nil {
		return *nodes
	}
	return nil
}

// looksAfter reports whether it falls to this server to wake a room. The nodes of a cluster share that work by the
// hashes of the rooms' names.
func (s *Set) looksAfter(room string) bool {
	nodes := s.nodeList()
	return len(nodes) == 0 || nodes[crc32.ChecksumIEEE([]byte(room))%uint32(len(nodes))] == s.cluster.Address()
}
