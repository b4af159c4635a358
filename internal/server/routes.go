package server

import (
	"context"
	"encoding/json"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/tickwire/tickwire/internal/server/admin"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/web"
)

const routeTimeout = 30 * time.Second

// publicRoutes lists what pages from Config.Origins may use. Only the server's own pages may use other routes.
var publicRoutes = []string{
	"/play", "/connect", "/game", "/rooms", "/nodes", "/images/",
	"/tickwire.js", "/tickwire.d.ts", "/client.wasm", "/wasm_exec.js",
}

// Handler returns all HTTP routes, behind a check of each request's Host and Origin.
func (s *Server) Handler() http.Handler {
	all := http.NewServeMux()
	all.Handle("/", s.pages)
	all.Handle("GET /play", s.Listeners.webSockets)
	all.HandleFunc("GET /nodes", s.serveNodes)
	all.HandleFunc("GET /watch", s.serveWatch)
	admin.AddRoutes(all, s.config.AdminToken, s.Rooms, s.metrics.Handler())

	guarded := http.NewServeMux()
	guarded.Handle("/", s.origins.Private(all))
	guarded.Handle("/healthz", all) // A health probe may know the server by any name.
	for _, route := range publicRoutes {
		guarded.Handle(route, s.origins.Public(all))
	}
	return guarded
}

func (s *Server) connectInfo() (web.ConnectInfo, error) {
	info := web.ConnectInfo{CertificateHashes: [][]byte{}}
	if s.Listeners.udp == nil {
		return info, nil
	}
	hashes, err := s.Listeners.udp.CertificateHashes()
	info.WebTransport, info.CertificateHashes = true, append(info.CertificateHashes, hashes...)
	return info, err
}

func (s *Server) serveNodes(w http.ResponseWriter, _ *http.Request) {
	nodes := []saves.Node{}
	if s.node != nil {
		nodes = append(nodes, s.node.Nodes()...)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(nodes) // Only the connection can fail.
}

// serveRoutes serves the TCP port until ctx ends. If that fails, play over UDP goes on.
func (s *Server) serveRoutes(ctx context.Context) {
	l, logger := s.Listeners, s.config.Logger
	if l.http == nil {
		return
	}
	if address, is := l.http.Addr().(*net.TCPAddr); is && !address.IP.IsLoopback() && l.certificate == nil {
		logger.Warn("browsers on other computers play unencrypted and cannot sign in: give the server a certificate with --cert and --key",
			"listen", s.config.Listen)
	}
	web := &http.Server{
		Handler: s.Handler(), MaxHeaderBytes: 16 << 10, ConnState: l.httpLimit.track,
		// Every wait is bounded, or stalled peers could hold all the connections.
		ReadTimeout: s.config.HandshakeTimeout, WriteTimeout: routeTimeout, IdleTimeout: routeTimeout,
		ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelDebug),
	}
	defer context.AfterFunc(ctx, func() { web.Close() })()
	if err := web.Serve(l.http); ctx.Err() == nil {
		logger.Error("the HTTP routes have stopped", "cause", err.Error())
	}
}
