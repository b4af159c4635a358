package quic

import (
	"context"
	"errors"
	"net/http"

	quicgo "github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/quic-go/quicvarint"
	"github.com/quic-go/webtransport-go"
)

const (
	playPath       = "/play"
	maxHeaderBytes = 16 << 10
)

// acceptWebStream speaks HTTP/3 on conn, and returns the first stream and the datagrams of its first
// WebTransport session. Each connection has a server of its own, which ends with it.
func (l *Listener) acceptWebStream(ctx context.Context, conn *quicgo.Conn) (channels, error) {
	sessions := make(chan *webtransport.Session, 1)
	server := &webtransport.Server{
		// These limits are for browsers that require limits for each session. The connection's
		// window bounds the data.
		Config:      &webtransport.Config{MaxIncomingStreams: 1, MaxIncomingUniStreams: -1, MaxIncomingData: quicvarint.Max},
		CheckOrigin: func(*http.Request) bool { return true }, // upgrade has checked the origin.
	}
	server.H3 = &http3.Server{MaxHeaderBytes: maxHeaderBytes, Handler: l.upgrade(server, sessions)}
	go func() {
		_ = server.ServeQUICConn(conn) // The connection ends either way.
		hangUp(conn, codeAborted)
	}()
	select {
	case session := <-sessions:
		data, err := session.AcceptStream(ctx)
		return channels{data, &datagrams{conn: conn, carrier: session, prefix: webPrefix}}, err
	case <-conn.Context().Done():
		return channels{}, context.Cause(conn.Context())
	}
}

// upgrade turns a request that passes the listener's check into a session.
func (l *Listener) upgrade(server *webtransport.Server, sessions chan<- *webtransport.Session) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != playPath {
			http.NotFound(w, r)
			return
		}
		if err := l.checkBrowser(r); err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
			return
		}
		session, err := server.Upgrade(w, r)
		if err != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		select {
		case sessions <- session:
		default: // Only the first session is served.
		}
	}
}

// isWebEnding reports whether err means that a WebTransport session or its stream was cut off.
func isWebEnding(err error) bool {
	_, session := errors.AsType[*webtransport.SessionError](err)
	_, stream := errors.AsType[*webtransport.StreamError](err)
	_, request := errors.AsType[*http3.Error](err)
	return session || stream || request
}
