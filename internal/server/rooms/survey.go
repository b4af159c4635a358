package rooms

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/systems"
)

// surveyWait is how long the check of the saves may hold up a server's start.
const surveyWait = 2 * time.Second

// A survey goes through a store's saves when a server starts. Without a store it does nothing.
type survey struct {
	game   *Game
	config Config
}

// takeOver makes sure, before any room starts and saves, that the store is this game's.
func (s survey) takeOver() error {
	if s.config.Store == nil {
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
	// One save with a name settles whose the store is, since no other game got past this check.
	for _, room := range append([]string{mainRoom}, rooms...) {
		from, err := s.peek(room)
		if err != nil || from.game == "" { // the room's own start reports a save that cannot be read
			continue
		}
		if err := from.checkGame(s.game.Name); err != nil {
			return fmt.Errorf("room %s: %w", room, err)
		}
		break
	}
	return nil
}

// rename leaves a save alone that cannot be read, or does not have the former name.
func (s survey) rename(room string) error {
	if from, _ := s.peek(room); from.game != s.config.RenamedFrom || from.game == s.game.Name {
		return nil
	}
	return callStore(func(ctx context.Context) error {
		claim, save, err := s.config.Store.Claim(ctx, room)
		if errors.Is(err, saves.ErrElsewhere) {
			return fmt.Errorf("%w; stop every node first", err)
		} else if err != nil {
			return err
		}
		from, err := parseBody(save.Body)
		if from.game = s.game.Name; err == nil && from.room != nil {
			err = claim.Write(ctx, from.append(nil))
		}
		return errors.Join(err, claim.Release(ctx, save.Final))
	})
}

// begin runs report, and leaves it to the background if there are very many saves.
func (s survey) begin(ctx context.Context, skip func(room string) bool) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.report(ctx, skip)
	}()
	select {
	case <-done:
	case <-time.After(surveyWait):
		s.config.Logger.Info("the check of the saves goes on while the server runs")
	}
}

// report logs each saved room that the game could not restore whole, but for those to skip.
func (s survey) report(ctx context.Context, skip func(room string) bool) {
	if s.config.Store == nil {
		return
	}
	rooms, err := s.rooms()
	if err != nil {
		s.config.Logger.Error("the saves could not be checked", "cause", err.Error())
	}
	for _, room := range rooms {
		if room == mainRoom || skip(room) { // main starts with the server, and speaks for itself
			continue
		}
		switch err := guard(func() error { return s.try(room) }); {
		case ctx.Err() != nil:
			return
		case s.config.AllowDataLoss && errors.Is(err, systems.ErrWouldLose):
			s.config.Logger.Warn("a saved room will lose data when it is restored", "room", room, "cause", err.Error())
		case err != nil:
			s.config.Logger.Error("a saved room would not open", "room", room, "cause", err.Error())
		}
	}
}

// try restores a save in a room that never ticks, and is not saved.
func (s survey) try(room string) error {
	from, err := s.peek(room)
	if err != nil || from.room == nil {
		return err
	}
	if err := from.checkGame(s.game.Name); err != nil {
		return err
	}
	trial, err := s.game.NewRoom(Start{
		Name: room, Seed: s.config.seedFor(room, from), Logger: slog.New(slog.DiscardHandler), Clock: time.Now,
		Print: func(string) {}, State: from.room,
	})
	if err == nil {
		trial.Release()
	}
	return err
}

func (s survey) rooms() (rooms []string, err error) {
	err = callStore(func(ctx context.Context) (err error) {
		rooms, err = s.config.Store.Rooms(ctx)
		return err
	})
	return rooms, err
}

func (s survey) peek(room string) (from saved, err error) {
	err = callStore(func(ctx context.Context) error {
		body, err := s.config.Store.Peek(ctx, room)
		if err == nil {
			from, err = parseBody(body)
		}
		return err
	})
	return from, err
}
