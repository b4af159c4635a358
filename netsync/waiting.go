package netsync

import (
	"context"
	"errors"
	"slices"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
	"github.com/tickwire/tickwire/netsync/transport"
)

// Await returns nil once the room has answered a link's request. If ctx ends first, the
// request is withdrawn.
func (r *Replicator) Await(ctx context.Context, link *Link) error {
	select {
	case <-link.answered:
		return nil
	case <-ctx.Done():
	}
	link.Drop() // a tick may have taken the request already
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.arrivals = slices.DeleteFunc(r.arrivals, func(other *Link) bool { return other == link })
	return ctx.Err()
}

// WatchConn calls lost if a client hangs up while it waits for its room. Only a read can
// tell, so one begins now, and the returned connection hands its outcome to the first reader.
func WatchConn(conn transport.Conn, limits wire.Limits, lost func()) transport.Conn {
	w := &watchedConn{Conn: conn, first: make(chan readResult, 1)}
	go func(first chan<- readResult) {
		frame, err := conn.ReadFrame(maxFrame(ratelimit.WithDefaults(limits)))
		first <- readResult{frame, err}
		if err != nil && !errors.Is(err, transport.ErrFrameTooLarge) {
			lost()
		}
	}(w.first)
	return w
}

type watchedConn struct {
	transport.Conn
	first chan readResult // nil once the first frame has been handed over
}

type readResult struct {
	frame []byte
	err   error
}

func (w *watchedConn) ReadFrame(limit int) ([]byte, error) {
	if w.first == nil {
		return w.Conn.ReadFrame(limit)
	}
	result := <-w.first
	w.first = nil
	return result.frame, result.err
}
