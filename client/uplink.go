package client

import (
	"context"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
)

// An uplink writes to one connection, so that the program's loop never waits for it.
type uplink struct {
	conn    *connection
	pace    *pace
	ctx     context.Context
	cancel  context.CancelFunc
	wake    chan struct{}
	stopped chan struct{}

	mutex   sync.Mutex
	queue   []outgoing
	ack     uint64 // the tick to acknowledge next, or 0
	heard   uint64 // the message to acknowledge next, or 0
	written uint64 // the last command that has been started on
	// behind is set while commands from before the connection are being caught up
	// on. They are paced, so that the server's limit on their rate refuses none.
	behind bool
}

type outgoing struct {
	sequence uint64 // 0 unless it is a command
	frame    []byte
}

func newUplink(conn *connection, p *pace, backlog []outgoing) *uplink {
	u := &uplink{conn: conn, pace: p, queue: backlog, behind: len(backlog) > 0, wake: make(chan struct{}, 1), stopped: make(chan struct{})}
	u.ctx, u.cancel = context.WithCancel(context.Background())
	return u
}

func (u *uplink) change(edit func()) {
	u.mutex.Lock()
	edit()
	u.mutex.Unlock()
	select {
	case u.wake <- struct{}{}:
	default:
	}
}

func (u *uplink) send(sequence uint64, frame []byte) {
	u.change(func() { u.queue = append(u.queue, outgoing{sequence, frame}) })
}

func (u *uplink) acknowledge(tick uint64) { u.change(func() { u.ack = tick }) }

func (u *uplink) acknowledgeMessages(last uint64) { u.change(func() { u.heard = last }) }

// sayGoodbye waits, for a bounded time, until all that is queued has been delivered.
func (u *uplink) sayGoodbye() {
	u.conn.leaving.Store(true)
	u.send(0, []byte{byte(wire.TypeGoodbye)})
	select {
	case <-u.stopped:
	case <-time.After(2 * transport.CloseTimeout):
	}
}

// stop ends the connection, and returns the last command that may have reached the server.
func (u *uplink) stop() uint64 {
	u.cancel()
	u.conn.Abort()
	u.mutex.Lock()
	defer u.mutex.Unlock()
	return u.written
}

func (u *uplink) run() {
	defer close(u.stopped)
	for u.ctx.Err() == nil {
		next, paced := u.next()
		if next.frame == nil {
			select {
			case <-u.wake:
			case <-u.ctx.Done():
			}
			continue
		}
		if next.sequence != 0 && u.pace.charge(u.ctx, next.frame, paced) != nil {
			return
		}
		if u.conn.WriteFrame(next.frame) != nil {
			return // the reader finds out too, and may first get the server's reason
		}
		if wire.TypeOf(next.frame) == wire.TypeGoodbye {
			u.conn.Close()
			return
		}
	}
}

// next takes the frame to write now, if there is one.
func (u *uplink) next() (next outgoing, paced bool) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	switch {
	case u.ctx.Err() != nil:
	case u.ack != 0:
		next.frame, u.ack = wire.Ack{Tick: u.ack}.Append(nil), 0
	case u.heard != 0:
		next.frame, u.heard = wire.Heard{Sequence: u.heard}.Append(nil), 0
	case len(u.queue) > 0:
		next, u.queue = u.queue[0], u.queue[1:]
		u.written = max(u.written, next.sequence)
	default:
		u.behind = false
	}
	return next, u.behind
}
