package rooms

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/systems/outbox"
)

// awaitInvitedFor is how long a created room is left for its first player to start, on the node that the cluster
// picks. After that, the creator's node starts it.
const awaitInvitedFor = 5 * time.Second

// create makes a room that another room has asked for, unless it exists.
func (s *Set) create(ctx context.Context, creator string, room outbox.Create) error {
	s.mutex.Lock()
	first := saveBody{game: s.game.Settings().Name, creator: creator, isUnfinished: true, create: &room}
	if s.store == nil {
		defer s.mutex.Unlock()
		_, err := s.runnerForLocked(room.Room, beginning{kind: room.Kind, unsaved: first})
		return err
	}
	s.mutex.Unlock()
	if err := catchPanic(func() error { return s.writeFirstSave(ctx, room.Room, first) }); err != nil {
		return err
	}
	if room.Players > 0 {
		s.wakeLater(room.Room, awaitInvitedFor)
	} else {
		s.wakeLater(room.Room, 0)
	}
	return nil
}

func (s *Set) writeFirstSave(ctx context.Context, name string, first saveBody) error {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	if body, err := s.store.Peek(ctx, name); body != nil || errors.Is(err, saves.ErrDamaged) {
		return nil
	}
	lock, save, err := s.store.Lock(ctx, name)
	if err != nil {
		return err
	}
	if save.Body == nil {
		err = lock.Write(ctx, first.append(nil))
	}
	return errors.Join(err, callStore(func(ctx context.Context) error { return lock.Release(ctx, save.Final) }))
}

// mayCreateAgain reports whether a creator's stored save still has the entry that created a room. A crash would repeat
// that entry. So until the entry is gone, the room keeps its save, or else it could come to life a second time.
func (s *Set) mayCreateAgain(ctx context.Context, creator, room string) bool {
	if creator == "" || s.store == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	body, err := s.store.Peek(ctx, creator)
	if err != nil {
		return !errors.Is(err, saves.ErrDamaged)
	}
	from, err := parseSaveBody(body)
	return err != nil || slices.Contains(from.creating, room)
}
