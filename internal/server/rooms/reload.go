package rooms

import (
	"context"
	"errors"
	"fmt"
)

// Reload gives a new version of the game to every running room, and to the rooms that start later. If "main"
// refuses the game, nothing changes. Any other room that refuses the game keeps its old code.
//
// accepted is called once "main" has taken the game, before any client can see an effect of the new code.
func (s *Set) Reload(ctx context.Context, game Game, accepted func()) error {
	packModules(game)
	brokenKinds := s.kindComponents.learn(game)
	main, err := s.reloadMain(ctx, game, accepted)
	if err != nil {
		return err
	}
	s.mutex.Lock()
	s.game = game
	s.mutex.Unlock()
	var errs []error
	for _, r := range s.all() {
		if r == main || r.awaitStart(ctx) != nil {
			continue
		}
		if err := r.reload(ctx, game, func() {}); err != nil && !errors.Is(err, errStopped) {
			errs = append(errs, fmt.Errorf("only room %s keeps its old code: %w", r.name, err))
		}
	}
	brokenKinds.log(s.config.Logger)
	return errors.Join(errs...)
}

// reloadMain gives the new game to the room "main". If "main" cannot start with the old game, reloadMain accepts
// the new game untried, since the new game may fix that.
func (s *Set) reloadMain(ctx context.Context, game Game, accepted func()) (*roomRunner, error) {
	for {
		main, err := s.runnerFor(mainRoom)
		if err != nil {
			return nil, err
		}
		if main.awaitStart(ctx) != nil {
			if err = ctx.Err(); err == nil {
				accepted()
			}
			return main, err
		}
		if err = main.reload(ctx, game, accepted); !errors.Is(err, errStopped) {
			return main, err
		}
	}
}

// reload prepares the game while the room ticks, and swaps it in between two ticks.
func (r *roomRunner) reload(ctx context.Context, game Game, applied func()) error {
	var reload Reload
	err := catchPanic(func() (err error) { reload, err = game.PrepareReload(r.room); return err })
	if err != nil && r.status.is(stopped) {
		<-r.done
		return errStopped
	} else if err != nil {
		return err
	}
	taskErr := r.betweenTicks(ctx, func() {
		if err = reload.Apply(); err == nil {
			r.game = game
			r.modules.SetModules(game.Modules())
			applied()
		}
	})
	if taskErr != nil {
		reload.Discard()
		return taskErr
	}
	return err
}
