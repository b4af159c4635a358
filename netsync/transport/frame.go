package transport

// On the stream, a frame is
//
//	length  uvarint
//	body    length bytes

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync/atomic"
)

const (
	// readAhead is the size of a reader's buffer, and the least that a frame's buffer grows by.
	readAhead = 4 << 10
	// A frame of up to ordinaryFrame bytes is copied after its length prefix, so that both go out in one write.
	// A read buffer of up to this size is always kept for reuse.
	ordinaryFrame = 64 << 10
)

// Stream is the ordered, reliable byte stream under a [Conn]. Close, Abort and
// RemoteAddr behave as Conn describes them.
type Stream interface {
	io.ReadWriteCloser
	Abort()
	RemoteAddr() net.Addr
}

// NewConn carries frames over stream. It is how a transport makes its [Conn].
func NewConn(stream Stream) Conn { return newFramedConn(stream) }

func newFramedConn(stream Stream) *framedConn {
	c := &framedConn{stream: stream, source: progressReader{from: stream}}
	c.in = bufio.NewReaderSize(&c.source, readAhead)
	return c
}

type progressReader struct {
	from       io.Reader
	onProgress func()
}

func (r *progressReader) Read(p []byte) (int, error) {
	n, err := r.from.Read(p)
	if n > 0 && r.onProgress != nil {
		r.onProgress()
	}
	return n, err
}

type framedConn struct {
	stream Stream
	closed atomic.Bool

	source  progressReader
	in      *bufio.Reader
	body    []byte
	readErr error // Once set it stays, because the next frame's start is no longer known.

	out []byte
}

// OnProgress makes ReadFrame call onProgress whenever bytes arrive. The client uses that to tell a slowly
// arriving frame from a silent connection.
func (c *framedConn) OnProgress(onProgress func()) { c.source.onProgress = onProgress }

func (c *framedConn) ReadFrame(limit int) ([]byte, error) {
	if c.readErr == nil {
		c.readErr = c.readFrame(max(limit, 0))
	}
	if c.readErr != nil {
		return nil, c.readErr
	}
	return c.body, nil
}

func (c *framedConn) readFrame(limit int) error {
	if c.closed.Load() {
		return net.ErrClosed
	}
	size, err := binary.ReadUvarint(c.in)
	if err != nil {
		return err
	}
	if size > uint64(limit) {
		return fmt.Errorf("%w: %d bytes, and the limit is %d", ErrFrameTooLarge, size, limit)
	}
	return c.readBody(int(size))
}

// readBody grows the buffer only as bytes arrive, so a peer cannot make the reader allocate memory just by
// announcing a large frame.
func (c *framedConn) readBody(size int) error {
	if cap(c.body) > ordinaryFrame && size < cap(c.body)/16 {
		c.body = nil // One keyframe should not hold its memory for a whole session.
	}
	c.body = c.body[:0]
	for have := 0; have < size; have = len(c.body) {
		if have == cap(c.body) {
			c.body = slices.Grow(c.body, min(size-have, max(have, readAhead)))
		}
		c.body = c.body[:min(size, cap(c.body))]
		n, err := io.ReadFull(c.in, c.body[have:])
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return fmt.Errorf("%w after %d of a frame's %d bytes", io.ErrUnexpectedEOF, have+n, size)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *framedConn) WriteFrame(frame []byte) error {
	if c.closed.Load() {
		return net.ErrClosed
	}
	head := len(frame)
	if head > ordinaryFrame {
		head = 0
	}
	c.out = binary.AppendUvarint(c.out[:0], uint64(len(frame)))
	c.out = append(c.out, frame[:head]...)
	_, err := c.stream.Write(c.out)
	if err == nil && head < len(frame) {
		_, err = c.stream.Write(frame)
	}
	return err
}

func (c *framedConn) Close() error {
	c.closed.Store(true)
	return c.stream.Close()
}

func (c *framedConn) Abort() {
	c.closed.Store(true)
	c.stream.Abort()
}

func (c *framedConn) RemoteAddr() net.Addr { return c.stream.RemoteAddr() }
