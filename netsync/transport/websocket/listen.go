package websocket

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"net/netip"
	"time"

	ws "github.com/coder/websocket"

	"github.com/tickwire/tickwire/netsync/transport"
)

// acceptTimeout is how long a connection waits for Accept.
const acceptTimeout = 5 * time.Second

// Listener is an [http.Handler] that turns requests into connections for Accept.
// It takes every Origin: whoever mounts it checks that first.
type Listener struct {
	// Line, if set before the first request, is a simulated line that every connection crosses.
	Line *transport.Line

	ready chan transport.Conn
	open  context.Context
	stop  context.CancelFunc
}

// NewListener returns a listener that is ready for requests.
func NewListener() *Listener {
	l := &Listener{ready: make(chan transport.Conn)}
	l.open, l.stop = context.WithCancel(context.Background())
	return l
}

// ServeHTTP takes the request's socket from its HTTP server, whose timeouts then no longer apply.
func (l *Listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if l.open.Err() != nil {
		http.Error(w, "the server is shutting down", http.StatusServiceUnavailable)
		return
	}
	conn, err := l.upgrade(w, r)
	if err != nil {
		return // The library has already answered the peer.
	}
	waiting, cancel := context.WithTimeout(l.open, acceptTimeout)
	defer cancel()
	select {
	case l.ready <- conn:
	case <-waiting.Done():
		conn.Abort()
	}
}

// Accept waits for a client. After Close it fails with [net.ErrClosed].
func (l *Listener) Accept(ctx context.Context) (transport.Conn, error) {
	select {
	case conn := <-l.ready:
		return conn, nil
	case <-l.open.Done():
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Close refuses new clients and those that were waiting for Accept. Accepted connections carry on.
func (l *Listener) Close() { l.stop() }

func (l *Listener) upgrade(w http.ResponseWriter, r *http.Request) (transport.Conn, error) {
	taker := &socketTaker{ResponseWriter: w}
	upgraded, err := ws.Accept(taker, r, &ws.AcceptOptions{InsecureSkipVerify: true, CompressionMode: ws.CompressionDisabled})
	if err != nil {
		return nil, err
	}
	remote := taker.socket.RemoteAddr()
	peer, err := netip.ParseAddrPort(r.RemoteAddr) // Middleware may know the address better than the socket does.
	if err == nil {
		remote = net.TCPAddrFromAddrPort(peer)
	}
	stream := newStream(upgraded, taker.socket, remote)
	if l.Line != nil {
		stream = l.Line.Stream(stream)
	}
	conn := transport.NewConn(stream)
	if r.TLS == nil && !peer.Addr().Unmap().IsLoopback() {
		return exposedConn{conn}, nil
	}
	return conn, nil
}

type exposedConn struct{ transport.Conn }

// Exposed reports whether conn is a WebSocket that crosses a network unencrypted.
func Exposed(conn transport.Conn) bool {
	_, is := conn.(exposedConn)
	return is
}

// socketTaker records the socket that the WebSocket library hijacks, since Abort needs that socket.
type socketTaker struct {
	http.ResponseWriter
	socket net.Conn
}

func (t *socketTaker) Hijack() (socket net.Conn, buffers *bufio.ReadWriter, err error) {
	t.socket, buffers, err = http.NewResponseController(t.ResponseWriter).Hijack()
	return t.socket, buffers, err
}
