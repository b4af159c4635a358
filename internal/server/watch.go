package server

import (
	"context"
	"strings"
)

// reloadOnChange reloads the game each time that its files are saved, until ctx ends.
func (s *Server) reloadOnChange(ctx context.Context) {
	defer s.watched.Close()
	logger := s.config.Logger
	logger.Info("watching", "folder", s.game.Dir())
	for s.watched.Wait(ctx) == nil {
		next, err := s.game.Reread()
		if err == nil {
			s.watched.SetMatters(next.Reads) // A map may now use other tilesets and pictures.
		}
		if s.watched.Changed() { // A file was saved during the reading, so next may mix two versions.
			continue
		}
		if err == nil {
			for _, warning := range next.Warnings() {
				logger.Warn(warning)
			}
			err = s.Rooms.Reload(ctx, next, func() { s.pages.SetImages(next.Images()) })
		}
		switch {
		case ctx.Err() != nil:
		case err == nil:
			logger.Info("reloaded")
		default:
			for reason := range strings.SplitSeq(err.Error(), "\n") {
				logger.Error("reload refused; the old code runs on", "reason", reason)
			}
		}
	}
}
