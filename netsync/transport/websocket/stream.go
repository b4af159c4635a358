package websocket

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	ws "github.com/coder/websocket"

	"github.com/tickwire/tickwire/netsync/transport"
)

var errText = errors.New("frames go in binary messages, not in text ones")

// stream is a WebSocket as a [transport.Stream].
type stream struct {
	conn *ws.Conn
	// socket is the raw connection under conn and TLS. Abort closes it directly, since closing
	// either of those can wait for the peer.
	socket net.Conn
	remote net.Addr

	message io.Reader // nil between messages

	ended atomic.Bool // Close or Abort was called.
	close func() error
}

func newStream(conn *ws.Conn, socket net.Conn, remote net.Addr) transport.Stream {
	if secured, is := socket.(*tls.Conn); is {
		socket = secured.NetConn()
	}
	conn.SetReadLimit(-1) // No message is held whole, and ReadFrame has its own limit.
	s := &stream{conn: conn, socket: socket, remote: remote}
	s.close = sync.OnceValue(s.closeInOrder)
	return s
}

func (s *stream) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil && len(p) > 0 {
		n, err = s.readMessage(p)
	}
	return n, s.explain(err)
}

// readMessage returns 0 and no error at the end of a message.
func (s *stream) readMessage(p []byte) (int, error) {
	if s.ended.Load() {
		return 0, net.ErrClosed
	}
	if s.message == nil {
		kind, message, err := s.conn.Reader(context.Background())
		if err != nil {
			return 0, err
		}
		if kind != ws.MessageBinary {
			_ = s.conn.Close(ws.StatusUnsupportedData, errText.Error()) // The connection ends either way.
			return 0, errText
		}
		s.message = message
	}
	n, err := s.message.Read(p)
	if errors.Is(err, io.EOF) {
		s.message, err = nil, nil
	}
	return n, err
}

func (s *stream) Write(p []byte) (int, error) {
	err := s.explain(s.conn.Write(context.Background(), ws.MessageBinary, p))
	if err != nil {
		return 0, err
	}
	return len(p), nil
}

func (s *stream) Close() error {
	s.ended.Store(true)
	return s.close()
}

// closeInOrder waits for the peer's close frame, because closing a socket that is
// still being written to resets it, and the peer loses what it has not read yet.
func (s *stream) closeInOrder() error {
	timeout := time.AfterFunc(transport.CloseTimeout, s.Abort)
	_ = s.conn.Close(ws.StatusNormalClosure, "") // The connection ends either way.
	if !timeout.Stop() {
		return fmt.Errorf("%s did not confirm the last frames: %w", s.remote, os.ErrDeadlineExceeded)
	}
	return nil
}

func (s *stream) Abort() {
	s.ended.Store(true)
	s.socket.Close()
	_ = s.conn.CloseNow() // The only possible error is that the socket is already closed.
}

func (s *stream) RemoteAddr() net.Addr { return s.remote }

// explain translates the library's errors into the errors that [transport.Conn] documents.
func (s *stream) explain(err error) error {
	switch status := ws.CloseStatus(err); {
	case err == nil, errors.Is(err, errText):
		return err
	case s.ended.Load():
		return net.ErrClosed
	case status == ws.StatusNormalClosure, status == ws.StatusNoStatusRcvd, status == ws.StatusGoingAway:
		return io.EOF
	}
	// The error is not wrapped, because a socket that is cut reads as io.EOF, which would pass for
	// an orderly close.
	return fmt.Errorf("%w: %s", transport.ErrAborted, err.Error())
}
