package server

import (
	"crypto/tls"
	"net"
	"net/http"
	"slices"
	"sync"
)

// A limitedListener bounds the connections that an HTTP server holds. A connection that becomes
// a WebSocket frees its slot, since the connectionLimiter counts it from then on. An idle connection
// is closed to make room for a new connection, since each page that loads leaves several idle.
type limitedListener struct {
	net.Listener

	changed *sync.Cond // its lock guards the fields below
	free    int
	idle    []net.Conn // the oldest first
	closed  bool
}

func newLimitedListener(listener net.Listener, slots int) *limitedListener {
	return &limitedListener{Listener: listener, changed: sync.NewCond(new(sync.Mutex)), free: slots}
}

func (l *limitedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err == nil && !l.take() {
		conn.Close()
		return nil, net.ErrClosed
	}
	return conn, err
}

// take waits for a slot, and fails if the listener closes first.
func (l *limitedListener) take() bool {
	l.changed.L.Lock()
	defer l.changed.L.Unlock()
	for evicted := false; l.free == 0 && !l.closed; l.changed.Wait() {
		if !evicted && len(l.idle) > 0 {
			l.idle[0].Close()
			l.idle, evicted = l.idle[1:], true
		}
	}
	l.free--
	return !l.closed
}

// track follows the state of each connection. It is the HTTP server's ConnState hook.
func (l *limitedListener) track(conn net.Conn, state http.ConnState) {
	if secured, is := conn.(*tls.Conn); is {
		conn = secured.NetConn() // Closing the raw connection never blocks.
	}
	l.changed.L.Lock()
	defer l.changed.L.Unlock()
	l.idle = slices.DeleteFunc(l.idle, func(other net.Conn) bool { return other == conn })
	switch state {
	case http.StateIdle:
		l.idle = append(l.idle, conn)
	case http.StateHijacked, http.StateClosed:
		l.free++
	case http.StateNew, http.StateActive:
	}
	l.changed.Broadcast()
}

func (l *limitedListener) Close() error {
	l.changed.L.Lock()
	defer l.changed.L.Unlock()
	l.closed = true
	l.changed.Broadcast()
	return l.Listener.Close()
}
