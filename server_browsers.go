package tickwire

import (
	"encoding/json"
	"net"
	"net/http"
)

// publicRoutes are what the pages of listed origins may use. Any other route is the server's own.
var publicRoutes = []string{
	"/play", "/connect", "/game", "/rooms", "/nodes", "/images/",
	"/tickwire.js", "/tickwire.d.ts", "/core/", "/host/", "/client.wasm", "/wasm_exec.js",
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

// connectInfo tells a page how to dial.
type connectInfo struct {
	WebTransport bool `json:"webTransport"`
	// CertificateHashes is empty if the browser can verify the certificate by itself.
	CertificateHashes [][]byte `json:"certificateHashes"`
}

func (s *Server) serveConnect(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	info := connectInfo{CertificateHashes: [][]byte{}}
	if s.udp != nil {
		hashes, err := s.udp.CertificateHashes()
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		info.WebTransport, info.CertificateHashes = true, append(info.CertificateHashes, hashes...)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(info) // only the connection can fail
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
