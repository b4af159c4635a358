package repair

import (
	"errors"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/internal/wire"
)

// The reader of a Conn slows a flood of frames by not reading. It never sees control frames or repeats, so
// those are slowed here, to a rate far above what an honest peer sends.
const (
	controlPerSecond = 4000
	controlBurst     = 2 * windowFrames
)

// wake starts the three goroutines of a lossy connection, once the peer has sent its first control frame.
func (c *Conn) wake(frame []byte, limit int) {
	c.in.early, c.limit = map[uint64][]byte{}, limit
	c.awake.Store(true)
	pace := rate.NewLimiter(controlPerSecond, controlBurst)
	go c.pumpStream(frame, pace)
	go c.pumpDatagrams(pace)
	go c.tend()
}

// pumpStream takes a frame, and then the rest of the stream.
func (c *Conn) pumpStream(frame []byte, pace *rate.Limiter) {
	for {
		if isControl(frame) && pace.Wait(c.ctx) != nil {
			return
		}
		limit, err := c.take(frame)
		if err == nil {
			frame, err = c.conn.ReadFrame(max(limit, limit+headerBytes)) // The sum may overflow.
		}
		if err != nil {
			c.end(err)
			return
		}
	}
}

// pumpDatagrams leaves it to pumpStream to report the connection's end, since the stream may still hold frames.
func (c *Conn) pumpDatagrams(pace *rate.Limiter) {
	for pace.Wait(c.ctx) == nil {
		datagram, err := c.conn.ReadDatagram()
		if err != nil {
			return
		}
		if wire.TypeOf(datagram) != wire.TypeNumbered {
			continue
		}
		if _, err := c.take(datagram); err != nil {
			c.end(err)
		}
	}
}

// take handles a frame or a datagram. It returns once the frames that are ready have been read, so that a slow
// reader holds the peer back. It also returns the reader's limit on frames.
func (c *Conn) take(frame []byte) (limit int, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.err != nil {
		return 0, c.err
	}
	switch wire.TypeOf(frame) {
	case wire.TypeNumbered:
		var numbered wire.Numbered
		if numbered, err = wire.ParseNumbered(frame); err == nil {
			err = c.in.takeNumbered(numbered)
		}
	case wire.TypeReceipt:
		c.news.receipt, err = wire.ParseReceipt(frame)
		c.news.hasReceipt = err == nil
	case wire.TypeLossy:
		c.news.isLossy = true
	default:
		c.in.takeBare(slices.Clone(frame))
	}
	if isControl(frame) {
		c.signal()
	}
	c.changed.Broadcast()
	for err == nil && len(c.in.ready) > 0 && c.err == nil {
		c.changed.Wait()
	}
	return c.limit, err
}

func (c *Conn) signal() {
	select {
	case c.work <- struct{}{}:
	default:
	}
}

// tend writes receipts, repairs and repeats. The pumps must not write: if both sides' pumps waited to write,
// neither would read.
func (c *Conn) tend() {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-c.work:
		case <-timer.C:
		case <-c.ctx.Done():
			return
		}
		nextAt, err := c.writeWhatIsDue()
		if errors.Is(err, wire.ErrMalformed) {
			c.end(err)
		}
		if err != nil { // After a failed write, the peer's last frames can still be read.
			return
		}
		if !nextAt.IsZero() {
			timer.Reset(time.Until(nextAt))
		}
	}
}

// writeWhatIsDue returns when more will be due, or zero.
func (c *Conn) writeWhatIsDue() (nextAt time.Time, err error) {
	c.writing <- struct{}{}
	defer func() { <-c.writing }()
	now := time.Now()

	c.mutex.Lock()
	heard := c.news
	c.news = news{}
	receipt, isDue := c.in.takeReceipt(now)
	if c.in.owesReceipt {
		nextAt = c.in.receiptAt
	}
	c.mutex.Unlock()

	if heard.isLossy {
		c.out.lossAt = now
	}
	if isDue && c.out.next > 0 { // Nothing may come before the Welcome.
		err = c.conn.WriteFrame(receipt.Append(nil))
	}
	if err == nil && heard.hasReceipt {
		err = c.out.takeReceipt(heard.receipt)
	}
	if err == nil {
		err = c.out.followUp(now)
	}
	if idleAt := c.out.idleAt; !idleAt.IsZero() && (nextAt.IsZero() || idleAt.Before(nextAt)) {
		nextAt = idleAt
	}
	return nextAt, err
}
