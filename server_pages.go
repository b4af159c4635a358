package tickwire

import (
	"cmp"

	"github.com/tickwire/tickwire/internal/web"
)

// PageURL returns the link to the game's page for browsers, with the same host as URL.
// It is empty if the server was given a Listener: the page is then wherever Handler is served.
func (s *Server) PageURL() string {
	if s.routes == nil {
		return ""
	}
	return s.urlAt(cmp.Or(s.advertised, reachable(s.routes.Addr()))) + "/"
}

func (s *Server) openPages() {
	settings := s.game.Settings
	s.pages = web.New(web.Game{Name: settings.Name, Plane: settings.Plane, TickRate: settings.TickRate}, s.game.images, s.config.Logger)
}
