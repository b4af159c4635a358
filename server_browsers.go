package tickwire

import (
	"encoding/json"
	"net/http"
)

// connectInfo tells a page how to dial.
type connectInfo struct {
	WebTransport bool `json:"webTransport"`
	// CertificateHashes is empty if the browser can verify the certificate by itself.
	CertificateHashes [][]byte `json:"certificateHashes"`
}

// withBrowsers adds the routes by which pages join to the others.
func (s *Server) withBrowsers(others http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", others)
	mux.Handle("GET /play", s.webSockets)
	mux.HandleFunc("GET /connect", s.serveConnect)
	return mux
}

func (s *Server) serveConnect(w http.ResponseWriter, _ *http.Request) {
	info := connectInfo{CertificateHashes: [][]byte{}}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	_ = json.NewEncoder(w).Encode(info) // only the connection can fail
}
