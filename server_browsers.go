package tickwire

import (
	"encoding/json"
	"net/http"

	"github.com/tickwire/tickwire/internal/server/origins"
	"github.com/tickwire/tickwire/internal/web"
	"github.com/tickwire/tickwire/netsync/transport/websocket"
)

// browsers is what a server has for pages.
type browsers struct {
	origins    *origins.Policy
	pages      *web.Site
	webSockets *websocket.Listener
}

func (s *Server) openPages() {
	settings := s.game.Settings
	s.pages = web.New(web.Game{Name: settings.Name, Plane: settings.Plane, TickRate: settings.TickRate}, s.game.images, s.config.Logger)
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
