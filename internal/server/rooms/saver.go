package rooms

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/storage/saves"
)

// storeTimeout bounds one call to a store, even while the server is stopping.
const storeTimeout = 20 * time.Second

// A saver keeps a room's save up to date. The tick only copies the state; a goroutine
// compresses and writes it. A nil saver saves nothing.
type saver struct {
	host     *host
	claim    saves.Claim
	wasFinal bool
	dueAt    time.Time

	writing sync.WaitGroup
	busy    atomic.Bool
	hasLost atomic.Bool // the room has dropped some of the data that it was restored with

	// While the writing goroutine is busy, only it may use these.
	body, sessions []byte
	failing        bool
	original       []byte // the body that the room was restored from, while it may need a copy
}

// claim takes the right to run a host's room. If only the save is bad, it returns a saver too.
func claim(ctx context.Context, h *host) (*saver, saved, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	claim, save, err := h.set.config.Store.Claim(ctx, h.name)
	if err != nil {
		return nil, saved{}, err
	}
	// Rooms that start together are to save at different times.
	s := &saver{host: h, claim: claim, wasFinal: save.Final, dueAt: time.Now().Add(rand.N(h.set.config.SaveEvery))}
	if h.set.config.AllowDataLoss {
		s.original = save.Body
	}
	from, err := parseBody(save.Body)
	if err == nil {
		err = from.checkGame(h.game.Name)
	}
	if err != nil {
		err = fmt.Errorf("restoring room %s: %w", h.name, err)
	}
	return s, from, err
}

// saveIfDue begins a save, unless the last one is recent or still being written.
func (s *saver) saveIfDue(now time.Time) {
	if s == nil || now.Before(s.dueAt) || s.busy.Load() {
		return
	}
	s.dueAt = now.Add(s.host.set.config.SaveEvery)
	s.copyState()
	s.busy.Store(true)
	s.writing.Go(func() {
		defer s.busy.Store(false)
		s.host.survive(func() { _ = s.write() }) // it is logged, and the next save tries again
	})
}

// saveNow returns once the room's present state is safe.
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
	s.sessions = s.host.replicator.AppendState(s.sessions[:0])
	head := saved{game: s.host.game.Name, seed: s.host.room.Config().Seed, sessions: s.sessions}
	s.body = s.host.room.AppendState(head.append(s.body[:0]))
	s.host.set.config.Metrics.SaveHeldTick(time.Since(start))
}

// noteLoss hears that the room has dropped saved data. With a Go struct that can be long after its start.
func (s *saver) noteLoss(error) { s.hasLost.Store(true) }

// keepOriginal makes sure that dropped data is in a copy, before a save replaces it.
func (s *saver) keepOriginal(ctx context.Context) error {
	if !s.hasLost.Load() || s.original == nil {
		return nil
	}
	where, err := s.claim.KeepCopy(ctx, s.original)
	if err != nil {
		return fmt.Errorf("copying the save from which data was dropped: %w", err)
	}
	if s.original = nil; where != "" {
		s.host.logger.Warn("the dropped data stays in a copy of the save", "copy", where)
	}
	return nil
}

func (s *saver) write() error {
	err := callStore(s.keepOriginal)
	if err == nil {
		err = callStore(func(ctx context.Context) error { return s.claim.Write(ctx, s.body) })
	}
	s.host.set.config.Metrics.Saved(err == nil)
	switch {
	case err != nil && !s.failing:
		s.host.logger.Error("the room cannot be saved; its last good save stays", "cause", err.Error())
	case err == nil && s.failing:
		s.host.logger.Info("the room is being saved again")
	}
	s.failing = err != nil
	return err
}

// release gives up the claim. final says that the last save has all that happened.
func (s *saver) release(final bool) error {
	return s.endClaim(func(ctx context.Context) error { return s.claim.Release(ctx, final) })
}

// leaveUntouched gives up the claim on a room that has not run.
func (s *saver) leaveUntouched() { _ = s.release(s.wasFinal) }

// drop gives up the claim, and deletes the save.
func (s *saver) drop() { _ = s.endClaim(s.claim.Drop) }

func (s *saver) endClaim(end func(context.Context) error) error {
	s.writing.Wait()
	err := callStore(end)
	if err != nil {
		s.host.logger.Error("the room's save was not put away", "cause", err.Error())
	}
	return err
}

// callStore bounds a call, and takes its panic for a failure.
func callStore(call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	return guard(func() error { return call(ctx) })
}
