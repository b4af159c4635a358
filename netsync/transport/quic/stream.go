package quic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/tickwire/tickwire/netsync/transport"
)

// dataStream is a QUIC stream or a WebTransport stream.
type dataStream interface {
	io.ReadWriteCloser
	SetReadDeadline(time.Time) error
}

// stream is a connection with its one stream, as a [transport.Stream].
type stream struct {
	conn    *quicgo.Conn
	data    dataStream
	release func() // gives up this connection's claim on the socket

	// Read holds the lock reading, and Write holds the lock writing. Close takes each lock to wait for a call in
	// progress. The locks are channels because waiting for a mutex stops testing/synctest's clock.
	reading, writing chan struct{}

	ended    atomic.Bool // Close or Abort was called
	closed   chan struct{}
	closeErr error // set before closed is closed
	closing  atomic.Bool
}

// channels are what a connection carries.
type channels struct {
	data      dataStream
	datagrams *datagrams
}

// nativeChannels returns the channels of a connection that is not WebTransport.
func nativeChannels(conn *quicgo.Conn, data *quicgo.Stream) channels {
	return channels{data, &datagrams{conn: conn, carrier: conn}}
}

// newConn wraps a QUIC connection as a transport.Conn, which has datagrams if the peer takes them. It calls release
// once, when the connection has ended.
func newConn(conn *quicgo.Conn, carried channels, release func()) transport.Conn {
	s := &stream{
		conn:    conn,
		data:    carried.data,
		release: sync.OnceFunc(release),
		reading: make(chan struct{}, 1),
		writing: make(chan struct{}, 1),
		closed:  make(chan struct{}),
	}
	context.AfterFunc(conn.Context(), s.release)
	if conn.ConnectionState().SupportsDatagrams.Remote {
		return transport.NewDatagramConn(s, carried.datagrams)
	}
	return transport.NewConn(s)
}

func (s *stream) Read(p []byte) (int, error) {
	s.reading <- struct{}{}
	defer func() { <-s.reading }()
	if s.ended.Load() {
		return 0, net.ErrClosed
	}
	n, err := s.data.Read(p)
	if errors.Is(err, io.EOF) {
		s.end(codeDone) // The peer's Close is waiting to learn that everything arrived.
	}
	return n, s.explain(err)
}

func (s *stream) Write(p []byte) (int, error) {
	s.writing <- struct{}{}
	defer func() { <-s.writing }()
	if s.ended.Load() {
		return 0, net.ErrClosed
	}
	n, err := s.data.Write(p)
	return n, s.explain(err)
}

func (s *stream) Close() error {
	s.ended.Store(true)
	if s.closing.CompareAndSwap(false, true) {
		s.closeErr = s.closeInOrder()
		close(s.closed)
	}
	<-s.closed
	return s.closeErr
}

// closeInOrder waits for the peer because closing a QUIC connection discards
// whatever the peer's application has not read yet, even if it has arrived.
func (s *stream) closeInOrder() error {
	timeout := time.AfterFunc(transport.CloseTimeout, s.Abort)
	go s.endWriting()
	s.discardInput()
	if !timeout.Stop() {
		s.Abort()
		return fmt.Errorf("%s did not confirm the last frames: %w", s.RemoteAddr(), os.ErrDeadlineExceeded)
	}
	s.end(codeDone)
	return nil
}

// endWriting ends our half of the stream after any write in progress.
func (s *stream) endWriting() {
	s.writing <- struct{}{}
	defer func() { <-s.writing }()
	s.data.Close()
}

// discardInput returns when the peer has closed the connection or is closing
// too. Until then it keeps the peer's writer from blocking.
func (s *stream) discardInput() {
	_ = s.data.SetReadDeadline(time.Now()) // This cannot fail.
	s.reading <- struct{}{}
	<-s.reading // Later reads see ended, and leave the stream alone.
	_ = s.data.SetReadDeadline(time.Time{})
	_, _ = io.Copy(io.Discard, s.data) // The connection ends either way.
}

func (s *stream) Abort() {
	s.ended.Store(true)
	s.end(codeAborted)
}

func (s *stream) end(code quicgo.ApplicationErrorCode) {
	hangUp(s.conn, code)
	s.release()
}

func (s *stream) RemoteAddr() net.Addr { return s.conn.RemoteAddr() }

// explain translates quic-go's errors into the errors that [transport.Conn] documents.
func (s *stream) explain(err error) error {
	if err == nil {
		return nil
	}
	if s.ended.Load() {
		return net.ErrClosed
	}
	if isWebEnding(err) {
		err = cmp.Or(context.Cause(s.conn.Context()), transport.ErrAborted)
	}
	if closed, ok := errors.AsType[*quicgo.ApplicationError](err); ok {
		switch {
		case !closed.Remote:
			return io.ErrClosedPipe // Read closed the connection at the peer's request.
		case closed.ErrorCode == codeRefused:
			return fmt.Errorf("%w: the server is busy or shutting down", transport.ErrAborted)
		}
		return transport.ErrAborted
	}
	if _, ok := errors.AsType[*quicgo.IdleTimeoutError](err); ok {
		return fmt.Errorf("%s stopped answering: %w", s.RemoteAddr(), os.ErrDeadlineExceeded)
	}
	return err
}

// hangUp closes conn unless it has already ended.
func hangUp(conn *quicgo.Conn, code quicgo.ApplicationErrorCode) {
	_ = conn.CloseWithError(code, "") // This cannot fail.
}
