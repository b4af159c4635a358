package tickwire

import (
	"context"
	"log/slog"
	"strings"

	"github.com/tickwire/tickwire/internal/gamedir"
	"github.com/tickwire/tickwire/internal/watch"
)

// A watcher reloads a server's game when its files are saved.
type watcher struct {
	game   *Game // as it was first loaded
	folder *watch.Folder
	logger *slog.Logger
}

func newWatcher(game *Game, logger *slog.Logger) *watcher {
	return &watcher{game, watch.Open(game.origin.name, gamedir.Reads), logger}
}

func (w *watcher) close() {
	if w != nil {
		w.folder.Close()
	}
}

func (w *watcher) run(ctx context.Context, h *host) {
	defer w.close()
	w.logger.Info("watching", "folder", w.game.origin.name)
	for w.folder.Wait(ctx) == nil {
		next, err := w.game.Reread()
		if w.folder.Changed() {
			continue
		}
		if err == nil {
			for _, warning := range next.Warnings() {
				w.logger.Warn(warning)
			}
			err = h.reload(ctx, next)
		}
		if ctx.Err() == nil {
			w.report(err)
		}
	}
}

func (w *watcher) report(err error) {
	if err == nil {
		w.logger.Info("reloaded")
		return
	}
	for reason := range strings.SplitSeq(err.Error(), "\n") {
		w.logger.Error("reload refused; the old code runs on", "reason", reason)
	}
}

// reload makes a game that of the room, and of those that follow it. The room ticks
// on while the game is prepared, and may even close: then that is done again.
func (h *host) reload(ctx context.Context, game *Game) error {
	game.packModules()
	for {
		var room *Room
		if err := h.betweenTicks(ctx, func() { room = h.room }); err != nil {
			return err
		}
		r, err := game.prepareReload(room)
		isCurrent := false
		stopped := h.betweenTicks(ctx, func() {
			if isCurrent = h.room == room; isCurrent && err == nil {
				if err = r.apply(); err == nil {
					h.game = game
					h.modules.SetModules(game.modules)
				}
			}
		})
		if isCurrent {
			return err
		}
		if r != nil {
			r.discard()
		}
		if stopped != nil {
			return stopped
		}
	}
}
