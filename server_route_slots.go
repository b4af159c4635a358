package tickwire

import (
	"crypto/tls"
	"net"
	"net/http"
	"slices"
	"sync"
)

// routeSlots is a listener that bounds the connections that an HTTP server holds. One that
// becomes a WebSocket gives its slot back, since the gate counts it from then on. One that
// idles gives way to a newcomer, since each page that loads leaves several behind.
type routeSlots struct {
	net.Listener

	changed *sync.Cond // its lock guards the fields below
	free    int
	idle    []net.Conn // the oldest first
	closed  bool
}

func newRouteSlots(listener net.Listener, slots int) *routeSlots {
	return &routeSlots{Listener: listener, changed: sync.NewCond(new(sync.Mutex)), free: slots}
}

func (r *routeSlots) Accept() (net.Conn, error) {
	conn, err := r.Listener.Accept()
	if err == nil && !r.take() {
		conn.Close()
		return nil, net.ErrClosed
	}
	return conn, err
}

// take waits for a slot, and fails if the listener closes first.
func (r *routeSlots) take() bool {
	r.changed.L.Lock()
	defer r.changed.L.Unlock()
	for evicted := false; r.free == 0 && !r.closed; r.changed.Wait() {
		if !evicted && len(r.idle) > 0 {
			r.idle[0].Close()
			r.idle, evicted = r.idle[1:], true
		}
	}
	r.free--
	return !r.closed
}

// track is the HTTP server's ConnState.
func (r *routeSlots) track(conn net.Conn, state http.ConnState) {
	if secured, is := conn.(*tls.Conn); is {
		conn = secured.NetConn() // whose Close never waits
	}
	r.changed.L.Lock()
	defer r.changed.L.Unlock()
	r.idle = slices.DeleteFunc(r.idle, func(other net.Conn) bool { return other == conn })
	switch state {
	case http.StateIdle:
		r.idle = append(r.idle, conn)
	case http.StateHijacked, http.StateClosed:
		r.free++
	case http.StateNew, http.StateActive:
	}
	r.changed.Broadcast()
}

func (r *routeSlots) Close() error {
	r.changed.L.Lock()
	defer r.changed.L.Unlock()
	r.closed = true
	r.changed.Broadcast()
	return r.Listener.Close()
}
