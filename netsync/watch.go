package netsync

import (
	"errors"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/ratelimit"
	"github.com/tickwire/tickwire/netsync/transport"
)

// WatchConn calls lost if a client hangs up while it waits for its room. Only a read can
// detect that, so WatchConn starts a read, and the returned connection's first ReadFrame gets its result.
func WatchConn(conn transport.Conn, limits wire.Limits, lost func()) transport.Conn {
	w := &watchedConn{Conn: conn, first: make(chan readResult, 1)}
	go func(first chan<- readResult) {
		frame, err := conn.ReadFrame(maxFrame(ratelimit.WithDefaults(limits)))
		first <- readResult{frame, err}
		if err != nil && !errors.Is(err, transport.ErrFrameTooLarge) {
			lost()
		}
	}(w.first)
	if datagrams, has := conn.(transport.Datagrams); has {
		return watchedDatagramConn{w, datagrams}
	}
	return w
}

type watchedDatagramConn struct {
	*watchedConn
	transport.Datagrams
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
