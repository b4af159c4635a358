package transport

import (
	"context"
	"fmt"
	"net"
	"sync"
)

// memoryBacklog is how many connections may wait for Accept before Dial blocks.
const memoryBacklog = 128

// MemoryListener is a [Listener] for clients in the same process. Its Dial
// method is their [Dialer], and each connection is a [Pipe].
type MemoryListener struct {
	backlog   chan Conn
	closed    chan struct{}
	closeOnce sync.Once
}

// NewMemoryListener returns a listener that is ready for Dial.
func NewMemoryListener() *MemoryListener {
	return &MemoryListener{backlog: make(chan Conn, memoryBacklog), closed: make(chan struct{})}
}

// Dial connects to the listener, whatever host the URL names.
func (l *MemoryListener) Dial(ctx context.Context, _ URL) (Conn, error) {
	client, server := Pipe()
	return l.connect(ctx, client, server)
}

// DialOver returns a [Dialer] whose connections to the listener cross a simulated line.
func (l *MemoryListener) DialOver(line *Line) Dialer {
	return func(ctx context.Context, _ URL) (Conn, error) {
		client, server := line.Pipe()
		return l.connect(ctx, client, server)
	}
}

// connect leaves the server's end of a pipe for Accept, and returns the client's end.
func (l *MemoryListener) connect(ctx context.Context, client, server Conn) (Conn, error) {
	if err := ctx.Err(); err != nil {
		client.Abort()
		return nil, err
	}
	select {
	case l.backlog <- server:
	case <-l.closed:
	case <-ctx.Done():
		client.Abort()
		return nil, ctx.Err()
	}
	select {
	case <-l.closed:
		client.Abort() // Close may have emptied the backlog just before this connection entered it.
		return nil, fmt.Errorf("the in-memory server is not listening: %w", net.ErrClosed)
	default:
		return client, nil
	}
}

// Accept waits for the next Dial.
func (l *MemoryListener) Accept(ctx context.Context) (Conn, error) {
	select {
	case <-l.closed:
		return nil, net.ErrClosed
	default:
	}
	select {
	case conn := <-l.backlog:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Addr returns an address that reads "memory".
func (l *MemoryListener) Addr() net.Addr { return memoryAddr{} }

// Close stops accepting and drops the connections that were waiting for Accept.
func (l *MemoryListener) Close() error {
	l.closeOnce.Do(func() { close(l.closed) })
	for {
		select {
		case conn := <-l.backlog:
			conn.Abort()
		default:
			return nil
		}
	}
}
