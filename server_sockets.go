package tickwire

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/tickwire/tickwire/internal/origins"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

const (
	// portAttempts is how often a free UDP port is drawn in the hope that it is free for TCP too.
	portAttempts        = 20
	maxRouteConnections = 256
	routeTimeout        = 30 * time.Second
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
	if certificates := players.Certificates(); certificates != nil {
		s.routes, s.secure = tls.NewListener(s.routes, &tls.Config{Certificates: certificates}), true
		policy.SetCertificate(certificates[0].Leaf)
	}
	return s
}

func (s sockets) close() {
	if s.players != nil {
		s.players.Close()
	}
	if s.routes != nil {
		s.routes.Close()
	}
}

func (s sockets) routesURL() string { return s.urlAt(reachable(s.routes.Addr())) }

func (s sockets) urlAt(host string) string {
	if s.secure {
		return "https://" + host
	}
	return "http://" + host
}

// serveRoutes serves the TCP port until ctx ends. Play over UDP goes on if they fail.
func (s *Server) serveRoutes(ctx context.Context) {
	if s.routes == nil {
		return
	}
	s.warnOfPlainText()
	web := &http.Server{
		Handler: s.Handler(), MaxHeaderBytes: 16 << 10, ConnState: s.slots.track,
		// Every wait is bounded, or stalled peers could hold all the connections.
		ReadTimeout: s.config.HandshakeTimeout, WriteTimeout: routeTimeout, IdleTimeout: routeTimeout,
		ErrorLog: slog.NewLogLogger(s.config.Logger.Handler(), slog.LevelDebug),
	}
	defer context.AfterFunc(ctx, func() { web.Close() })()
	if err := web.Serve(s.routes); ctx.Err() == nil {
		s.config.Logger.Error("the HTTP routes have stopped", "cause", err.Error())
	}
}
