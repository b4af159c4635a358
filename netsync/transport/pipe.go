package transport

import (
	"bytes"
	"io"
	"net"
	"sync"
	"time"
)

// pipeCapacity is how far a writer may run ahead of its reader.
const pipeCapacity = 64 << 10

// Pipe returns the two ends of a connection in memory. Each direction buffers
// 64 KiB, after which the writer blocks. Close never has to wait: the peer can
// still read what is buffered. A pipe starts no goroutine and works under
// testing/synctest. Both ends are a [DatagramConn].
func Pipe() (Conn, Conn) {
	a, b := newPipe()
	boxA, boxB := newMailbox(a), newMailbox(b)
	boxA.post, boxB.post = boxB.receive, boxA.receive
	return NewDatagramConn(a, boxA), NewDatagramConn(b, boxB)
}

func newPipe() (a, b *pipeEnd) {
	changed, ended := sync.NewCond(new(sync.Mutex)), make(chan struct{})
	a, b = &pipeEnd{changed: changed, ended: ended}, &pipeEnd{changed: changed, ended: ended}
	a.peer, b.peer = b, a
	return a, b
}

type pipeEnd struct {
	peer    *pipeEnd
	ended   chan struct{} // closed when either end closes
	changed *sync.Cond    // shared by both ends; its lock guards the fields below

	inbox bytes.Buffer
	// ending is nil while this end is open. Afterwards it is the error that the peer's last read
	// returns.
	ending error
	// Until lingerEnd, a closed end discards writes without an error, as a network connection does.
	// A peer that is still writing thus gets to read why the connection was closed.
	lingerEnd time.Time
}

func (e *pipeEnd) Read(p []byte) (int, error) {
	e.changed.L.Lock()
	defer e.changed.L.Unlock()
	for {
		switch {
		case e.ending != nil:
			return 0, net.ErrClosed
		case e.inbox.Len() > 0:
			e.changed.Broadcast()
			return e.inbox.Read(p)
		case e.peer.ending != nil:
			e.peer.lingerEnd = time.Time{}
			return 0, e.peer.ending
		}
		e.changed.Wait()
	}
}

func (e *pipeEnd) Write(p []byte) (int, error) {
	e.changed.L.Lock()
	defer e.changed.L.Unlock()
	for written := 0; ; e.changed.Wait() {
		switch {
		case e.ending != nil:
			return written, net.ErrClosed
		case e.peer.ending != nil && time.Now().Before(e.peer.lingerEnd):
			return len(p), nil
		case e.peer.ending != nil:
			return written, io.ErrClosedPipe
		}
		if n := min(len(p)-written, pipeCapacity-e.peer.inbox.Len()); n > 0 {
			e.peer.inbox.Write(p[written : written+n])
			written += n
			e.changed.Broadcast()
		}
		if written == len(p) {
			return written, nil
		}
	}
}

func (e *pipeEnd) Close() error {
	e.end(io.EOF)
	return nil
}

// end closes this end. The peer reads what is buffered, and then gets the error ending.
func (e *pipeEnd) end(ending error) {
	e.changed.L.Lock()
	defer e.changed.L.Unlock()
	if e.ending == nil {
		e.lingerEnd = time.Now().Add(CloseTimeout)
		e.announce(ending)
	}
}

func (e *pipeEnd) Abort() {
	e.changed.L.Lock()
	defer e.changed.L.Unlock()
	if e.ending == nil {
		e.peer.inbox.Reset()
		e.announce(ErrAborted)
	}
}

func (e *pipeEnd) announce(ending error) {
	e.ending = ending
	if e.peer.ending == nil {
		close(e.ended)
	}
	e.changed.Broadcast()
}

func (e *pipeEnd) RemoteAddr() net.Addr { return memoryAddr{} }

type memoryAddr struct{}

func (memoryAddr) Network() string { return "memory" }
func (memoryAddr) String() string  { return "memory" }
