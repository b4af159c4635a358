package tickwire

import (
	"context"
	"log/slog"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles"
	"github.com/tickwire/tickwire/internal/gamefiles/watch"
)

// A watcher reloads a server's game when its files are saved.
type watcher struct {
	game   *Game // as it was first loaded
	folder *watch.Folder
	logger *slog.Logger
}

func newWatcher(game *Game, logger *slog.Logger) *watcher {
	return &watcher{game, watch.Open(game.origin.name, gamefiles.Reads), logger}
}

func (w *watcher) close() {
	if w != nil {
		w.folder.Close()
	}
}

func (w *watcher) run(ctx context.Context, reload func(context.Context, *Game) error) {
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
			err = reload(ctx, next)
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

func (s *Server) reload(ctx context.Context, game *Game) error {
	return s.rooms.Reload(ctx, s.hosted(game), func() { s.pages.SetImages(game.images) })
}
