package tickwire

import (
	"crypto/tls"
	"fmt"
	"net"

	"github.com/tickwire/tickwire/internal/server/origins"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

const (
	// portAttempts is how often a free UDP port is drawn in the hope that it is free for TCP too.
	portAttempts        = 20
	maxRouteConnections = 256
)

// sockets are the two sides of a server's port.
type sockets struct {
	players transport.Listener
	// The rest is unset if the server was given its Listener.
	udp    *quic.Listener // the same as players
	routes net.Listener
	slots  *routeSlots // under routes and its TLS
	secure bool        // the routes are HTTPS
}

func listen(config ServerConfig, identity []byte, policy *origins.Policy) (s sockets, err error) {
	if config.Listener != nil {
		return sockets{players: config.Listener}, nil
	}
	_, port, _ := net.SplitHostPort(config.Listen)
	for attempt := 1; ; attempt++ {
		players, err := quic.Listen(config.Listen, quic.Config{Identity: identity, CertFile: config.CertFile, KeyFile: config.KeyFile, CheckBrowser: policy.CheckPublic})
		if err != nil {
			return sockets{}, err
		}
		routes, err := net.Listen("tcp", players.Addr().String())
		if err == nil {
			return newSockets(players, routes, policy), nil
		}
		players.Close()
		if port != "0" && port != "" || attempt == portAttempts {
			return sockets{}, fmt.Errorf("cannot listen on %q: %w", config.Listen, err)
		}
	}
}

func newSockets(players *quic.Listener, routes net.Listener, policy *origins.Policy) sockets {
	slots := newRouteSlots(routes, maxRouteConnections)
	s := sockets{players: players, udp: players, routes: slots, slots: slots}
	if files := players.CertificateFiles(); files != nil {
		s.routes, s.secure = tls.NewListener(s.routes, &tls.Config{GetCertificate: files.Get}), true
		policy.SetCertificate(files.Current().Leaf)
	}
	return s
}

// ReloadCertificate reads CertFile and KeyFile again, for new connections. Those that are open carry
// on. If it fails, the old certificate stays in force. Without those files it does nothing.
func (s *Server) ReloadCertificate() error {
	if !s.secure {
		return nil
	}
	files := s.udp.CertificateFiles()
	if err := files.Reload(); err != nil {
		return err
	}
	leaf := files.Current().Leaf
	s.origins.SetCertificate(leaf)
	s.config.Logger.Info("the certificate has been read again", "expires", leaf.NotAfter)
	return nil
}

func (s sockets) close() {
	if s.players != nil {
		s.players.Close()
	}
	if s.routes != nil {
		s.routes.Close()
	}
}
