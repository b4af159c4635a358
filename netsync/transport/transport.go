package transport

import (
	"context"
	"errors"
	"net"
	"time"
)

// CloseTimeout is the longest that [Conn.Close] waits for the peer.
const CloseTimeout = time.Second

var (
	// ErrFrameTooLarge means that the peer announced a frame over the reader's limit.
	ErrFrameTooLarge = errors.New("frame too large")
	// ErrAborted means that the peer ended the connection without an orderly
	// close, so its last frames may be missing.
	ErrAborted = errors.New("the peer dropped the connection")
	// ErrUntrusted means that the server does not match the URL's pin or, without
	// a pin, that its certificate did not verify. Dialing again will not help.
	ErrUntrusted = errors.New("the server is not trusted")
)

// Conn is one ordered, reliable stream of frames. One reader and one writer may
// run at once, and any goroutine may call the other methods.
//
// After Close or Abort, reads and writes fail with [net.ErrClosed].
type Conn interface {
	// ReadFrame returns the next frame, which is valid until the next call. A
	// frame of more than limit bytes is [ErrFrameTooLarge]. Once the peer has
	// closed and all its frames are read, the error is [io.EOF]. Every error is
	// final: later calls repeat it.
	ReadFrame(limit int) ([]byte, error)
	// WriteFrame sends a frame and does not keep it. It blocks while the peer is
	// too far behind.
	WriteFrame(frame []byte) error
	// Close lets the frames already written reach the peer, then closes. It
	// gives up with an error after [CloseTimeout]. It may be called repeatedly.
	Close() error
	// Abort closes at once and unblocks ReadFrame, WriteFrame and Close.
	Abort()
	// RemoteAddr returns the peer's address.
	RemoteAddr() net.Addr
}

// Listener hands a server its clients' connections.
type Listener interface {
	// Accept waits for a client. After Close it fails with [net.ErrClosed].
	Accept(ctx context.Context) (Conn, error)
	// Addr returns the address that clients reach.
	Addr() net.Addr
	// Close stops accepting. Connections already accepted carry on.
	Close() error
}

// Dialer connects to the server that url names. The context bounds the attempt,
// not the connection's life.
type Dialer func(ctx context.Context, url URL) (Conn, error)
