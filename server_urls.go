package tickwire

import (
	"cmp"
	"net"

	"github.com/tickwire/tickwire/netsync/transport"
)

// URL returns the join URL. If the server listens on every address, its host is
// the loopback one; other computers put the server's name in its place.
func (s *Server) URL() string {
	url := transport.URL{Host: cmp.Or(s.advertised, reachable(s.players.Addr())), Room: transport.DefaultRoom}
	if pinned, has := s.players.(interface{ Pin() string }); has {
		url.Pin = pinned.Pin()
	}
	return url.String()
}

// PageURL returns the link to the game's page for browsers, with the same host as URL.
// It is empty if the server was given a Listener: the page is then wherever Handler is served.
func (s *Server) PageURL() string {
	if s.routes == nil {
		return ""
	}
	return s.urlAt(cmp.Or(s.advertised, reachable(s.routes.Addr()))) + "/"
}

func (s sockets) routesURL() string { return s.urlAt(reachable(s.routes.Addr())) }

func (s sockets) urlAt(host string) string {
	if s.secure {
		return "https://" + host
	}
	return "http://" + host
}

func reachable(address net.Addr) string {
	if host, port, err := net.SplitHostPort(address.String()); err == nil && net.ParseIP(host).IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return address.String()
}

func (s *Server) announce() {
	attributes := []any{"game", s.game.Settings.Name, "url", s.URL()}
	if s.routes != nil {
		attributes = append(attributes, "page", s.PageURL(), "routes", s.routesURL())
	}
	if s.ownsSecret {
		attributes = append(attributes, "adminToken", s.config.AdminToken)
	}
	if s.ownsSecret && s.routes != nil {
		attributes = append(attributes, "inspector", s.routesURL()+"/inspector/#token="+s.config.AdminToken)
	}
	s.config.Logger.Info("serving", attributes...)
}
