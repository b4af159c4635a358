package quic

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/tickwire/tickwire/netsync/transport"
)

const (
	// openTimeout is how long a client may take from its handshake to its stream.
	openTimeout = 5 * time.Second
	// maxWaiting bounds the connections between their handshake and Accept,
	// which the server's own limits cannot count yet.
	maxWaiting = 4096
)

// Listener is a [transport.Listener] on a UDP socket.
type Listener struct {
	endpoint   *quicgo.Transport
	handshakes *quicgo.Listener
	proof
	checkBrowser func(*http.Request) error // nil without WebTransport

	ready   chan transport.Conn
	waiting atomic.Int64
	// claims is the socket's reference count: one for the listener, and one for each open connection. The socket
	// is closed when the count reaches zero.
	claims atomic.Int64

	open      context.Context // its cause is what Accept returns once it ends
	stop      context.CancelCauseFunc
	admitting sync.WaitGroup
	closeOnce sync.Once
}

// Listen accepts clients on the UDP address addr, such as ":4433". Port 0 picks a free port.
func Listen(addr string, config Config) (*Listener, error) {
	socket, err := net.ListenPacket("udp", addr)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q: %w", addr, err)
	}
	return ListenOn(socket, config)
}

// ListenOn is [Listen] on a given socket, such as one of a simulated network.
// It takes the socket over, and closes it on failure too.
func ListenOn(socket net.PacketConn, config Config) (*Listener, error) {
	proof, err := config.proof()
	if err = cmp.Or(err, config.Link.Check()); err != nil {
		socket.Close()
		return nil, err
	}
	l := &Listener{
		endpoint: newEndpoint(behind(config.Link, socket)), proof: proof,
		checkBrowser: config.CheckBrowser, ready: make(chan transport.Conn),
	}
	l.handshakes, err = l.endpoint.Listen(config.serverTLS(proof), serverSettings(l.checkBrowser != nil))
	if err != nil {
		closeEndpoint(l.endpoint)
		return nil, fmt.Errorf("cannot listen on %s: %w", socket.LocalAddr(), err)
	}
	l.claims.Add(1)
	l.open, l.stop = context.WithCancelCause(context.Background())
	l.admitting.Go(l.admitAll)
	return l, nil
}

// Pin returns the pin for this server's join URLs. It is empty if the
// certificate comes from files.
func (l *Listener) Pin() string {
	if l.self == nil {
		return ""
	}
	return l.self.pin
}

// CertificateHashes returns what a browser needs as its serverCertificateHashes: the SHA-256
// of the certificate in use and of the next, so that they hold for five days at least.
// There are none if the certificate comes from files.
func (l *Listener) CertificateHashes() ([][]byte, error) {
	if l.self == nil {
		return nil, nil
	}
	return l.self.hashes(time.Now())
}

// CertificateFiles returns the certificate from files, for serving HTTPS beside
// QUIC. It is nil if the server makes its own.
func (l *Listener) CertificateFiles() *CertificateFiles { return l.files }

// Addr returns the socket's address.
func (l *Listener) Addr() net.Addr { return l.handshakes.Addr() }

// Accept returns the next client that has opened its stream.
func (l *Listener) Accept(ctx context.Context) (transport.Conn, error) {
	select {
	case conn := <-l.ready:
		return conn, nil
	case <-l.open.Done():
		return nil, context.Cause(l.open)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Close refuses new clients and those that were waiting for Accept. Accepted
// connections carry on, and the port is free once the last of them has ended.
func (l *Listener) Close() error {
	l.closeOnce.Do(func() {
		l.stop(net.ErrClosed)
		l.handshakes.Close()
		l.admitting.Wait()
		l.release()
	})
	return nil
}

func (l *Listener) release() {
	if l.claims.Add(-1) == 0 {
		closeEndpoint(l.endpoint)
	}
}

// admitAll gives each client its own goroutine, so that a slow client delays no other.
func (l *Listener) admitAll() {
	for {
		conn, err := l.handshakes.Accept(context.Background())
		if err != nil {
			l.stop(err)
			return
		}
		if l.waiting.Load() >= maxWaiting {
			hangUp(conn, codeRefused)
			continue
		}
		l.waiting.Add(1)
		l.admitting.Go(func() {
			defer l.waiting.Add(-1)
			l.admit(conn)
		})
	}
}

// admit hands conn to Accept once it has opened its stream, or else refuses it.
func (l *Listener) admit(conn *quicgo.Conn) {
	carried, isOpen := l.awaitStream(conn)
	if !isOpen {
		hangUp(conn, codeRefused)
		return
	}
	l.claims.Add(1)
	accepted := newConn(conn, carried, l.release)
	select {
	case l.ready <- accepted:
		return
	case <-conn.Context().Done():
	case <-l.open.Done():
	}
	hangUp(conn, codeRefused)
	accepted.Abort() // This releases the connection's claim before Close returns.
}

// awaitStream returns false unless the client opens its stream properly and in time.
func (l *Listener) awaitStream(conn *quicgo.Conn) (channels, bool) {
	ctx, cancel := context.WithTimeout(l.open, openTimeout)
	defer cancel()
	keep := context.AfterFunc(ctx, func() { hangUp(conn, codeRefused) })
	defer keep()

	carried, err := l.acceptStream(ctx, conn)
	if err != nil {
		return channels{}, false
	}
	var first [1]byte
	_, err = io.ReadFull(carried.data, first[:])
	return carried, err == nil && first[0] == opener
}

func (l *Listener) acceptStream(ctx context.Context, conn *quicgo.Conn) (channels, error) {
	if conn.ConnectionState().TLS.NegotiatedProtocol != alpn {
		return l.acceptWebStream(ctx, conn)
	}
	data, err := conn.AcceptStream(ctx)
	if err == nil && l.checkBrowser != nil {
		go forbidMoreStreams(conn, conn.AcceptStream)
		go forbidMoreStreams(conn, conn.AcceptUniStream)
	}
	return nativeChannels(conn, data), err
}

// forbidMoreStreams drops a native client that uses the streams that are meant for HTTP/3.
func forbidMoreStreams[S any](conn *quicgo.Conn, accept func(context.Context) (S, error)) {
	if _, err := accept(context.Background()); err == nil {
		hangUp(conn, codeAborted)
	}
}
