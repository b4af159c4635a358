package rooms

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/server/metrics"
	"github.com/tickwire/tickwire/internal/storage/saves"
)

const (
	// localSaveEvery is the time between a room's saves outside a cluster. A crash should lose at most one second
	// of play, so this leaves half a second for writing the save.
	localSaveEvery = 500 * time.Millisecond
	// clusterSaveEvery is the time between a room's saves in a cluster. A node's death should lose at most five
	// seconds of play, so this leaves three seconds for writing the save.
	clusterSaveEvery = 2 * time.Second
	// storeTimeout bounds one call to a store, even while the server is stopping.
	storeTimeout = 20 * time.Second
)

// A saver keeps a room's save up to date. The tick only copies the room's state, and another
// goroutine compresses and writes the copy. A nil saver saves nothing.
type saver struct {
	lock     saves.Lock
	copyRoom func(dst []byte) (body []byte, deliver func())
	logger   *slog.Logger
	metrics  *metrics.Server
	wasFinal bool // the save that the room was restored from was final; see saves.Save
	every    time.Duration
	dueAt    time.Time
	asked    []func() // those who wait for a save that has not been copied yet

	writing sync.WaitGroup
	busy    atomic.Bool
	hasLost atomic.Bool // the room has dropped some of the data that it was restored with

	// While the writing goroutine is busy, no other goroutine may use these fields.
	body     []byte
	deliver  func()   // is called once body is stored
	waiters  []func() // those who wait for body, or for a later save
	failing  bool
	original []byte // the body that the room was restored from, for as long as it may need a backup
}

// saveIfDue begins a save, unless the last save is still being written or is recent. With early set, a recent save is
// in the way only if it has failed.
func (s *saver) saveIfDue(now time.Time, early bool) {
	if s.busy.Load() || now.Before(s.dueAt) && (!early || s.failing) {
		return
	}
	s.dueAt = now.Add(s.every)
	s.copyState()
	s.busy.Store(true)
	s.writing.Go(func() {
		defer s.busy.Store(false)
		runIsolated(s.logger, func() { _ = s.write() }) // A failure is logged, and the next save tries again.
	})
}

// saveNow returns once the room's present state has been written.
func (s *saver) saveNow() error {
	if s == nil {
		return nil
	}
	s.writing.Wait()
	s.copyState()
	return s.write()
}

func (s *saver) copyState() {
	start := time.Now()
	s.body, s.deliver = s.copyRoom(s.body[:0])
	s.waiters, s.asked = append(s.waiters, s.asked...), nil
	s.metrics.SaveHeldTick(time.Since(start))
}

// noteLoss is called when the room drops saved data. For a component that is a Go struct, that can happen long
// after the room has started.
func (s *saver) noteLoss(error) { s.hasLost.Store(true) }

// backUpOriginal makes sure that dropped data is in a copy, before a new save replaces the old save.
func (s *saver) backUpOriginal(ctx context.Context) error {
	if !s.hasLost.Load() || s.original == nil {
		return nil
	}
	where, err := s.lock.KeepCopy(ctx, s.original)
	if err != nil {
		return fmt.Errorf("copying the save from which data was dropped: %w", err)
	}
	if s.original = nil; where != "" {
		s.logger.Warn("the dropped data stays in a copy of the save", "copy", where)
	}
	return nil
}

func (s *saver) write() error {
	err := callStore(s.backUpOriginal)
	if err == nil {
		err = callStore(func(ctx context.Context) error { return s.lock.Write(ctx, s.body) })
	}
	s.metrics.Saved(err == nil)
	switch {
	case err != nil && !s.failing:
		s.logger.Error("the room cannot be saved; its last good save stays", "cause", err.Error())
	case err == nil && s.failing:
		s.logger.Info("the room is being saved again")
	}
	if s.failing = err != nil; err == nil {
		s.deliver()
		s.tellWaiters()
	}
	return err
}

func (s *saver) tellWaiters() {
	for _, stored := range s.waiters {
		stored()
	}
	s.waiters = nil
}

// release gives up the lock. final says that the last save holds everything that happened in the room.
func (s *saver) release(final bool) error {
	return s.unlock(func(ctx context.Context) error { return s.lock.Release(ctx, final) })
}

// releaseUnchanged gives up the lock on a room that has not run.
func (s *saver) releaseUnchanged() { _ = s.release(s.wasFinal) }

// deleteSave gives up the lock, and deletes the save.
func (s *saver) deleteSave() {
	if isHeld := s.lock.Held().Err() == nil; s.unlock(s.lock.Delete) == nil && isHeld {
		s.waiters = append(s.waiters, s.asked...)
		s.tellWaiters()
	}
}

func (s *saver) unlock(end func(context.Context) error) error {
	s.writing.Wait()
	err := callStore(end)
	if err != nil {
		s.logger.Error("the store could not record that the room has stopped", "cause", err.Error())
	}
	return err
}

// callStore gives a call to the store a timeout, and turns its panic into an error.
func callStore(call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	return catchPanic(func() error { return call(ctx) })
}
