package tickwire

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/tickwire/tickwire/internal/server/admin"
	"github.com/tickwire/tickwire/internal/server/inspector"
)

const routeTimeout = 30 * time.Second

// publicRoutes are what the pages of listed origins may use. Any other route is the server's own.
var publicRoutes = []string{
	"/play", "/connect", "/game", "/rooms", "/nodes", "/images/",
	"/tickwire.js", "/tickwire.d.ts", "/core/", "/host/", "/client.wasm", "/wasm_exec.js",
}

// Handler returns the routes: the pages, /healthz and /rooms, and with the admin token
// /metrics, /debug/pprof/ and /inspector/api/. Run serves them itself, unless the server was given a Listener.
func (s *Server) Handler() http.Handler {
	return s.withBrowsers(admin.Handler(admin.Config{
		Token: s.config.AdminToken, Health: s.rooms.Health, Rooms: s.rooms.List, Metrics: s.metrics.Handler(), Others: s.pages,
		Inspector: inspector.Handler(s.rooms),
	}))
}

// withBrowsers adds the routes by which pages join to the others, and checks Host and Origin for all.
func (s *Server) withBrowsers(others http.Handler) http.Handler {
	all := http.NewServeMux()
	all.Handle("/", others)
	all.Handle("GET /play", s.webSockets)
	all.HandleFunc("GET /connect", s.serveConnect)
	all.HandleFunc("GET /nodes", s.serveNodes)

	guarded := http.NewServeMux()
	guarded.Handle("/", s.origins.Private(all))
	guarded.Handle("/healthz", all) // a probe may know the server by any name
	for _, route := range publicRoutes {
		guarded.Handle(route, s.origins.Public(all))
	}
	return guarded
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

// warnOfPlainText tells the operator if other computers can reach the routes without TLS.
func (s *Server) warnOfPlainText() {
	if s.routes == nil || s.secure {
		return
	}
	if address, is := s.routes.Addr().(*net.TCPAddr); is && !address.IP.IsLoopback() {
		s.config.Logger.Warn("browsers on other computers play unencrypted and cannot sign in: give the server a certificate with --cert and --key",
			"listen", s.config.Listen)
	}
}
