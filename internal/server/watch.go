package server

import (
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/tickwire/tickwire/internal/server/admin"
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
			s.refusedEdit.Store(nil)
			logger.Info("reloaded")
		default:
			s.refusedEdit.Store(new(err.Error()))
			for reason := range strings.SplitSeq(err.Error(), "\n") {
				logger.Error("reload refused; the old code runs on", "reason", reason)
			}
		}
	}
}

// serveWatch tells a page why the latest edit was refused. The answer is empty if it was not. The reasons may quote
// the game's source, so only this computer gets them.
func (s *Server) serveWatch(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	reasons := s.refusedEdit.Load()
	if reasons == nil {
		return
	}
	if !admin.IsLoopback(r.RemoteAddr) || r.Header.Get("X-Forwarded-For") != "" || r.Header.Get("Forwarded") != "" {
		reasons = new("The server's log says why.")
	}
	_, _ = io.WriteString(w, *reasons) // Only the connection can fail.
}
