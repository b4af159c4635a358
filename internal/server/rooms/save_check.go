package rooms

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/internal/server/serverconfig"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/systems"
)

// saveCheckWait is how long the check of the saves may hold up a server's start.
const saveCheckWait = 2 * time.Second

// A saveCheck goes through a store's saves when a server starts. Without a store it does nothing.
type saveCheck struct {
	game   Game
	config serverconfig.Config
	store  saves.Store
}

// checkOwner makes sure, before any room starts and saves, that the store's saves belong to this game.
func (s saveCheck) checkOwner() error {
	if s.store == nil {
		return nil
	}
	rooms, err := s.rooms()
	if err != nil {
		return err
	}
	if s.config.RenamedFrom != "" {
		for _, room := range rooms {
			if err := s.rename(room); err != nil {
				return fmt.Errorf("giving the save of room %s the game's new name: %w", room, err)
			}
		}
	}
	// One save with a name is enough to tell which game owns the store, since no other game got past this check.
	for _, room := range append([]string{mainRoom}, rooms...) {
		from, err := s.peek(room)
		if err != nil || from.game == "" { // A save that cannot be read is reported when its room starts.
			continue
		}
		if err := from.checkGame(s.game.Settings().Name); err != nil {
			return fmt.Errorf("room %s: %w", room, err)
		}
		break
	}
	return nil
}

// rename gives a save the game's present name, unless the save cannot be read or lacks the former name.
func (s saveCheck) rename(room string) error {
	if from, _ := s.peek(room); from.game != s.config.RenamedFrom || from.game == s.game.Settings().Name {
		return nil
	}
	return callStore(func(ctx context.Context) error {
		lock, save, err := s.store.Lock(ctx, room)
		if errors.Is(err, saves.ErrElsewhere) {
			return fmt.Errorf("%w; stop every node first", err)
		} else if err != nil {
			return err
		}
		from, err := parseSaveBody(save.Body)
		if from.game = s.game.Settings().Name; err == nil && !from.isEmpty() {
			err = lock.Write(ctx, from.append(nil))
		}
		return errors.Join(err, lock.Release(ctx, save.Final))
	})
}

// beginReport starts report and waits at most saveCheckWait for it. With very many saves, the report goes on in the
// background.
func (s saveCheck) beginReport(ctx context.Context, skip func(room string) bool) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.report(ctx, skip)
	}()
	select {
	case <-done:
	case <-time.After(saveCheckWait):
		s.config.Logger.Info("the check of the saves goes on while the server runs")
	}
}

// report logs each saved room that the game could not restore completely, except the rooms to skip.
func (s saveCheck) report(ctx context.Context, skip func(room string) bool) {
	if s.store == nil {
		return
	}
	rooms, err := s.rooms()
	if err != nil {
		s.config.Logger.Error("the saves could not be checked", "cause", err.Error())
	}
	for _, room := range rooms {
		if room == mainRoom || skip(room) { // A running room has already reported its own problems.
			continue
		}
		switch err := catchPanic(func() error { return s.try(room) }); {
		case ctx.Err() != nil:
			return
		case s.config.AllowDataLoss && errors.Is(err, systems.ErrWouldLose):
			s.config.Logger.Warn("a saved room will lose data when it is restored", "room", room, "cause", err.Error())
		case err != nil:
			s.config.Logger.Error("a saved room would not open", "room", room, "cause", withAdvice(err).Error())
		}
	}
}

// try restores a save in a room that never ticks, and is not saved.
func (s saveCheck) try(room string) error {
	from, err := s.peek(room)
	if err != nil || from.room == nil {
		return err
	}
	if err := from.checkGame(s.game.Settings().Name); err != nil {
		return err
	}
	trial, err := s.game.NewRoom(RoomConfig{
		Name: room, Seed: roomSeed(s.config.Seed, room, from), Logger: slog.New(slog.DiscardHandler), Clock: time.Now,
		Print: func(string) {}, State: from.room,
	})
	if err == nil {
		trial.Release()
	}
	return err
}

func (s saveCheck) rooms() (rooms []string, err error) {
	err = callStore(func(ctx context.Context) (err error) {
		rooms, err = s.store.Rooms(ctx)
		return err
	})
	return rooms, err
}

func (s saveCheck) peek(room string) (from saveBody, err error) {
	err = callStore(func(ctx context.Context) error {
		body, err := s.store.Peek(ctx, room)
		if err == nil {
			from, err = parseSaveBody(body)
		}
		return err
	})
	return from, err
}
