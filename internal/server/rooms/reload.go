package rooms

import (
	"context"
	"errors"
	"fmt"
)

// Reload makes a game that of every room, and of those to come. If "main" refuses it,
// nothing changes. Any other room that refuses it keeps its old code.
//
// accepted is called once the game stands, before any client can hear of what it does.
func (s *Set) Reload(ctx context.Context, game *Game, accepted func()) error {
	main, err := s.reloadMain(ctx, game, accepted)
	if err != nil {
		return err
	}
	s.mutex.Lock()
	s.game = game
	s.mutex.Unlock()
	var errs []error
	for _, h := range s.all() {
		if h == main || h.started(ctx) != nil {
			continue
		}
		if err := h.reload(ctx, game, func() {}); err != nil && !errors.Is(err, errStopped) {
			errs = append(errs, fmt.Errorf("room %s alone: %w", h.name, err))
		}
	}
	return errors.Join(errs...)
}

// reloadMain has nothing to object if the old game cannot start: the new one may mend that.
func (s *Set) reloadMain(ctx context.Context, game *Game, accepted func()) (*host, error) {
	for {
		main, err := s.hostFor(mainRoom)
		if err != nil {
			return nil, err
		}
		if main.started(ctx) != nil {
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

// reload prepares the game beside the ticks, and swaps it in between two.
func (h *host) reload(ctx context.Context, game *Game, applied func()) error {
	var reload Reload
	err := guard(func() (err error) { reload, err = game.PrepareReload(h.room); return err })
	if _, phase := h.status(); err != nil && phase == ended {
		<-h.done
		return errStopped
	} else if err != nil {
		return err
	}
	stopped := h.betweenTicks(ctx, func() {
		if err = reload.Apply(); err == nil {
			h.game = game
			h.modules.SetModules(game.Modules.Modules)
			applied()
		}
	})
	if stopped != nil {
		reload.Discard()
		return stopped
	}
	return err
}
