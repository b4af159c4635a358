package testnats

import (
	"io"
	"net"
	"sync"
	"testing"
)

// Wire is a TCP proxy to a server. A test can cut it to simulate an outage.
type Wire struct {
	listener net.Listener

	mutex sync.Mutex
	isCut bool
	conns []net.Conn
}

// NewWire starts a proxy to the server at a HOST:PORT, which runs until the test ends.
func NewWire(t testing.TB, to string) *Wire {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	w := &Wire{listener: listener}
	t.Cleanup(func() { listener.Close(); w.SetCut(true) })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go w.carry(conn, to)
		}
	}()
	return w
}

// URL returns the NATS URL that reaches the server through the proxy.
func (w *Wire) URL() string { return "nats://" + w.listener.Addr().String() }

// SetCut closes the open connections, and sets whether new connections fail.
func (w *Wire) SetCut(isCut bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, conn := range w.conns {
		conn.Close()
	}
	w.isCut, w.conns = isCut, nil
}

func (w *Wire) carry(near net.Conn, to string) {
	defer near.Close()
	if !w.admit(near) {
		return
	}
	far, err := net.Dial("tcp", to)
	if err != nil {
		return
	}
	go func() { _, _ = io.Copy(far, near); far.Close() }()
	_, _ = io.Copy(near, far)
}

func (w *Wire) admit(conn net.Conn) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if !w.isCut {
		w.conns = append(w.conns, conn)
	}
	return !w.isCut
}
