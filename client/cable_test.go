package client_test

import (
	"context"
	"sync"

	"github.com/tickwire/tickwire/netsync/transport"
)

// A cable is a dialer whose connections a test can cut or tamper with.
type cable struct {
	to transport.Dialer

	mutex    sync.Mutex
	newest   transport.Conn
	down, up filter
}

// A filter returns the frame to pass on, or nil to lose it.
type filter func(frame []byte) []byte

func lose([]byte) []byte { return nil }

func (c *cable) dial(ctx context.Context, url transport.URL) (transport.Conn, error) {
	conn, err := c.to(ctx, url)
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.newest = conn
	return tapped{conn, c}, nil
}

func (c *cable) cut() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.newest.Abort()
}

// tamper filters the frames to the client and those from it. Nil lets all pass.
func (c *cable) tamper(down, up filter) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.down, c.up = down, up
}

func (c *cable) pass(f *filter, frame []byte) []byte {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if *f == nil {
		return frame
	}
	return (*f)(frame)
}

type tapped struct {
	transport.Conn
	cable *cable
}

func (c tapped) ReadFrame(limit int) (frame []byte, err error) {
	for frame == nil && err == nil {
		if frame, err = c.Conn.ReadFrame(limit); err == nil {
			frame = c.cable.pass(&c.cable.down, frame)
		}
	}
	return frame, err
}

func (c tapped) WriteFrame(frame []byte) error {
	if frame = c.cable.pass(&c.cable.up, frame); frame == nil {
		return nil
	}
	return c.Conn.WriteFrame(frame)
}
