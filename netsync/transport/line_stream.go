package transport

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
)

// maxPieces is how many pieces of a stream may be on their way in one direction.
const maxPieces = 256

// Pipe is [Pipe] across the line. What near sends goes [Up]. Close or abort near when it is no longer needed, to
// end the goroutines that carry its stream.
func (l *Line) Pipe() (near, far DatagramConn) {
	direct, farEnd := newPipe()
	stream := l.newStream(direct)
	nearBox, farBox := newMailbox(stream.pipeEnd), newMailbox(farEnd)
	nearBox.lane, farBox.lane = &l.up, &l.down
	nearBox.post = func(datagram []byte) { l.Carry(Up, len(datagram), func() { farBox.receive(datagram) }) }
	farBox.post = func(datagram []byte) { l.Carry(Down, len(datagram), func() { nearBox.receive(datagram) }) }
	return NewDatagramConn(stream, nearBox), NewDatagramConn(farEnd, farBox)
}

// Stream returns direct as it would be across the line. The bytes travel in pieces of a packet's size. A piece
// that is lost is sent again after about a round trip, and holds up those that follow it. Only Abort reaches the
// peer without delay.
func (l *Line) Stream(direct Stream) Stream { return l.newStream(direct) }

// A lineStream is one end of a pipe. A relay for each direction joins the pipe's other end to the direct stream.
type lineStream struct {
	*pipeEnd
	direct  Stream
	flushed chan struct{} // closed when the outgoing relay has finished
	stopped chan struct{} // closed to end both relays
	stop    func()
}

func (l *Line) newStream(direct Stream) *lineStream {
	outer, inner := newPipe()
	s := &lineStream{pipeEnd: outer, direct: direct, flushed: make(chan struct{}), stopped: make(chan struct{})}
	s.stop = sync.OnceFunc(func() { close(s.stopped) })
	go func() {
		defer close(s.flushed)
		if err := (relay{&l.up, s.stopped}).run(inner, direct); errors.Is(err, io.EOF) {
			_ = direct.Close() // The connection ends either way.
		}
	}()
	go func() { inner.end(relay{&l.down, s.stopped}.run(direct, inner)) }()
	return s
}

func (s *lineStream) Close() error {
	defer s.Abort()
	s.pipeEnd.end(io.EOF)
	select {
	case <-s.flushed:
		return nil
	case <-time.After(CloseTimeout):
		return fmt.Errorf("%s did not confirm the last frames: %w", s.RemoteAddr(), os.ErrDeadlineExceeded)
	}
}

func (s *lineStream) Abort() {
	s.pipeEnd.Abort()
	s.stop()
	s.direct.Abort()
}

func (s *lineStream) RemoteAddr() net.Addr { return s.direct.RemoteAddr() }

// A relay carries one direction of a stream over a lane.
type relay struct {
	lane    *lane
	stopped <-chan struct{}
}

// A piece is what one read of the stream returned.
type piece struct {
	data    []byte
	ending  error
	arrived chan struct{}
}

// run copies the stream in order, and returns the error that ended it.
func (r relay) run(from io.Reader, to io.Writer) error {
	pieces := make(chan piece, maxPieces)
	go r.sendAll(from, pieces)
	for p := range pieces {
		select {
		case <-p.arrived:
		case <-r.stopped:
			return net.ErrClosed
		}
		if len(p.data) > 0 {
			_, _ = to.Write(p.data) // The relay of the other direction reports that the receiver has gone.
		}
		if p.ending != nil {
			return p.ending
		}
	}
	return net.ErrClosed
}

func (r relay) sendAll(from io.Reader, pieces chan<- piece) {
	defer close(pieces)
	buffer := make([]byte, packetSize)
	for {
		n, err := from.Read(buffer)
		p := piece{data: bytes.Clone(buffer[:n]), ending: err, arrived: make(chan struct{})}
		select {
		case pieces <- p:
			r.send(p)
		case <-r.stopped:
			return
		}
		if err != nil {
			return
		}
		// Congestion control keeps a real stream from overflowing the queue of a slow line.
		select {
		case <-time.After(r.lane.backlog() - maxQueue/2):
		case <-r.stopped:
			return
		}
	}
}

// send tries until the piece gets through.
func (r relay) send(p piece) {
	if !wait.IsClosed(r.stopped) && !r.lane.carry(len(p.data), func() { close(p.arrived) }) {
		time.AfterFunc(r.lane.patience(), func() { r.send(p) })
	}
}
