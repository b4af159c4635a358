package rooms

// The body of a save, in the parts of package pack:
//
//	version     of this layout and of the sessions'
//	sessions    as a text; see netsync.Replicator.AppendState
//	room        the rest; see systems.Room.AppendState

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/pack"
	"github.com/tickwire/tickwire/internal/saves"
)

const (
	bodyVersion = 1
	// storeTimeout bounds one call to a store, even while the server is stopping.
	storeTimeout = 20 * time.Second
)

// saved is what a room carries on from. It is empty for a new room.
type saved struct {
	room, sessions []byte
	final          bool
}

func parseSave(save saves.Save) (saved, error) {
	if save.Body == nil {
		return saved{}, nil
	}
	in := pack.Reader{Rest: save.Body, Malformed: ecs.ErrBadState}
	if version := in.Uint(); in.Err == nil && version != bodyVersion {
		return saved{}, fmt.Errorf("the save has version %d, and this build reads version %d", version, bodyVersion)
	}
	sessions := in.Bytes()
	if len(in.Rest) == 0 {
		in.Fail("it has no room")
	}
	return saved{in.Rest, sessions, save.Final}, in.Err
}

// A saver keeps a room's save up to date. The tick only copies the state; a goroutine
// compresses and writes it. A nil saver saves nothing.
type saver struct {
	host     *host
	claim    saves.Claim
	wasFinal bool
	dueAt    time.Time

	writing        sync.WaitGroup
	busy           atomic.Bool
	body, sessions []byte // the writer's while it is busy, like failing
	failing        bool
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
	from, err := parseSave(save)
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
	s.body = s.host.room.AppendState(pack.AppendText(pack.AppendUint(s.body[:0], bodyVersion), s.sessions))
	s.host.set.config.Metrics.SaveHeldTick(time.Since(start))
}

func (s *saver) write() error {
	err := callStore(func(ctx context.Context) error { return s.claim.Write(ctx, s.body) })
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
