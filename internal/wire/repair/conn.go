package repair

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
)

// Conn is a transport.Conn that uses datagrams to get past lost packets.
type Conn struct {
	conn transport.DatagramConn

	// writing is the lock of out. It is a channel because waiting for a mutex stops testing/synctest's clock.
	writing chan struct{}
	out     sender

	// Once awake is set, the goroutines of pumps.go read the connection. Before that ReadFrame does, and
	// nothing else touches the fields below.
	awake atomic.Bool
	ctx   context.Context // ends with Close or Abort, and when nothing more can be read
	stop  context.CancelFunc
	work  chan struct{} // signals that tend has something to do

	mutex     sync.Mutex
	changed   sync.Cond // signals a change of in.ready or of err
	in        receiver
	news      news
	limit     int   // the limit that ReadFrame was last given
	isWaiting bool  // ReadFrame waits for a frame.
	err       error // what ReadFrame returns after the frames that are ready
}

// news is what the peer has said to this side's sender, and tend has yet to pass on.
type news struct {
	receipt    wire.Receipt
	hasReceipt bool
	isLossy    bool
}

// Server wraps a connection from which the Hello has been read, and to which the Welcome is yet to be written.
func Server(conn transport.DatagramConn) *Conn { return wrap(conn, 0) }

// Client wraps a connection from which the Welcome has been read.
func Client(conn transport.DatagramConn) *Conn { return wrap(conn, 1) }

// wrap numbers the frames from 0, which is the Hello in one direction and the Welcome in the other.
func wrap(conn transport.DatagramConn, written uint64) *Conn {
	c := &Conn{conn: conn, writing: make(chan struct{}, 1), work: make(chan struct{}, 1)}
	c.out = sender{conn: conn, next: written, policy: policy{lossRate: firstLossRate}, gap: steadyGap}
	c.in.receipt.Have, c.changed.L = 1, &c.mutex
	c.ctx, c.stop = context.WithCancel(context.Background())
	return c
}

// ReadFrame returns the next frame. If the peer breaks the rules of numbering, the error is a wire.ErrMalformed.
func (c *Conn) ReadFrame(limit int) ([]byte, error) {
	if !c.awake.Load() {
		frame, err := c.conn.ReadFrame(limit)
		if err != nil || !isControl(frame) {
			c.in.receipt.Have++
			return frame, err
		}
		c.wake(frame, limit)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.limit, c.isWaiting = limit, true
	for len(c.in.ready) == 0 && c.err == nil {
		c.changed.Wait()
	}
	c.isWaiting = false
	if len(c.in.ready) == 0 {
		return nil, c.err
	}
	defer c.changed.Broadcast()
	frame := c.in.ready[0]
	c.in.ready[0], c.in.ready = nil, c.in.ready[1:]
	if len(frame) > limit {
		c.in.ready, c.err = nil, fmt.Errorf("%w: %d bytes, and the limit is %d", transport.ErrFrameTooLarge, len(frame), limit)
		return nil, c.err
	}
	return frame, nil
}

func isControl(frame []byte) bool {
	kind := wire.TypeOf(frame)
	return kind == wire.TypeNumbered || kind == wire.TypeReceipt || kind == wire.TypeLossy
}

// OnProgress asks for onProgress to be called whenever bytes arrive on the stream while ReadFrame waits. It must be
// called before ReadFrame.
func (c *Conn) OnProgress(onProgress func()) {
	if framed, can := c.conn.(interface{ OnProgress(func()) }); can {
		framed.OnProgress(func() {
			c.mutex.Lock()
			defer c.mutex.Unlock()
			if c.isWaiting || !c.awake.Load() {
				onProgress()
			}
		})
	}
}

// WriteFrame sends a frame. It blocks as the stream does, since a peer that falls behind is sent bare frames.
func (c *Conn) WriteFrame(frame []byte) error {
	c.writing <- struct{}{}
	defer func() { <-c.writing }()
	if c.awake.Load() && c.ctx.Err() != nil { // Only the stream can tell the caller why the connection has ended.
		if err := c.out.stopNumbering(); err != nil {
			return err
		}
	}
	err := c.out.write(frame)
	if c.out.numbering {
		c.signal()
	}
	return err
}

// Close puts the frames that the peer has not confirmed on the stream, and closes it.
func (c *Conn) Close() error {
	if c.end(net.ErrClosed); !c.awake.Load() {
		return c.conn.Close()
	}
	timeout := time.AfterFunc(transport.CloseTimeout, c.conn.Abort)
	c.writing <- struct{}{}
	err := c.out.stopNumbering()
	<-c.writing
	err = cmp.Or(err, c.conn.Close())
	if !timeout.Stop() {
		return fmt.Errorf("%s did not confirm the last frames: %w", c.RemoteAddr(), os.ErrDeadlineExceeded)
	}
	return err
}

// Abort closes at once.
func (c *Conn) Abort() {
	c.end(net.ErrClosed)
	c.conn.Abort()
}

// RemoteAddr returns the peer's address.
func (c *Conn) RemoteAddr() net.Addr { return c.conn.RemoteAddr() }

// end records why nothing more can be read, and stops the goroutines. The frames that are ready can still be read,
// unless this side has closed the connection.
func (c *Conn) end(err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if errors.Is(err, net.ErrClosed) {
		c.in.ready = nil
	}
	if c.err == nil {
		c.err = err
	}
	c.stop()
	c.changed.Broadcast()
}
