package client

import (
	"context"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
)

// A writer writes to one connection in the background, so that the program's loop never waits for
// the network.
type writer struct {
	conn    *connection
	pacer   *pacer
	ctx     context.Context
	cancel  context.CancelFunc
	wake    chan struct{}
	stopped chan struct{}

	mutex      sync.Mutex
	queue      []outgoing
	ackTick    uint64 // the tick to acknowledge next, or 0
	ackMessage uint64 // the message to acknowledge next, or 0
	written    uint64 // the last command whose writing has begun
	// behind is set while the writer resends commands from before this connection. Those are paced,
	// so that the server's rate limit refuses none of them.
	behind bool
}

type outgoing struct {
	sequence uint64 // 0 unless the frame is a command, a message or an input
	frame    []byte
	stamp    wire.Stamp // goes in front of the frame, unless it is zero
}

func newWriter(conn *connection, p *pacer, backlog []outgoing) *writer {
	w := &writer{conn: conn, pacer: p, queue: backlog, behind: len(backlog) > 0, wake: make(chan struct{}, 1), stopped: make(chan struct{})}
	w.ctx, w.cancel = context.WithCancel(context.Background())
	return w
}

func (w *writer) change(edit func()) {
	w.mutex.Lock()
	edit()
	w.mutex.Unlock()
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *writer) send(next outgoing) { w.change(func() { w.queue = append(w.queue, next) }) }

func (w *writer) acknowledge(tick uint64) { w.change(func() { w.ackTick = tick }) }

func (w *writer) acknowledgeMessages(last uint64) { w.change(func() { w.ackMessage = last }) }

// sayGoodbye waits, for a bounded time, until all that is queued has been delivered.
func (w *writer) sayGoodbye() {
	w.conn.leaving.Store(true)
	w.send(outgoing{frame: []byte{byte(wire.TypeGoodbye)}})
	select {
	case <-w.stopped:
	case <-time.After(2 * transport.CloseTimeout):
	}
}

// stop ends the connection, and returns the last command that may have reached the server.
func (w *writer) stop() uint64 {
	w.cancel()
	w.conn.Abort()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.written
}

func (w *writer) run() {
	defer close(w.stopped)
	for w.ctx.Err() == nil {
		next, paced := w.next()
		if next.frame == nil {
			select {
			case <-w.wake:
			case <-w.ctx.Done():
			}
			continue
		}
		if next.sequence != 0 && w.pacer.charge(w.ctx, next.frame, paced) != nil {
			return
		}
		if next.stamp != (wire.Stamp{}) {
			next.frame = append(next.stamp.Append(nil), next.frame...)
		}
		if w.conn.WriteFrame(next.frame) != nil {
			return // The connector's read fails too, and may first get the server's reason for closing.
		}
		if wire.TypeOf(next.frame) == wire.TypeGoodbye {
			w.conn.Close()
			return
		}
	}
}

// next takes the frame to write now, if there is one.
func (w *writer) next() (next outgoing, paced bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	switch {
	case w.ctx.Err() != nil:
	case w.ackTick != 0:
		next.frame, w.ackTick = wire.Ack{Tick: w.ackTick}.Append(nil), 0
	case w.ackMessage != 0:
		next.frame, w.ackMessage = wire.Heard{Sequence: w.ackMessage}.Append(nil), 0
	case len(w.queue) > 0:
		next, w.queue = w.queue[0], w.queue[1:]
		w.written = max(w.written, next.sequence)
	default:
		w.behind = false
	}
	return next, w.behind
}
