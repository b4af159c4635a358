package quic

import (
	"bytes"
	"net"
	"sync"

	"github.com/tickwire/tickwire/netsync/transport"
)

// maxUnread is how many packets may wait to be read once they have crossed a simulated line.
const maxUnread = 1024

// A lineSocket sends and receives its packets across a simulated line, so that QUIC itself meets the delay and the
// loss. Its first read error is final, which suits quic-go: that sets a deadline only to stop reading.
type lineSocket struct {
	net.PacketConn
	line *transport.Line

	arrived chan packet
	failed  chan struct{} // closed once readErr is set
	readErr error

	mutex    sync.Mutex
	leaving  int // the packets that are still on their way out
	isClosed bool
}

type packet struct {
	data []byte
	from net.Addr
}

// behind puts a socket behind a simulated link. For a perfect link it returns the socket itself, with which quic-go
// uses faster system calls.
func behind(link transport.Link, socket net.PacketConn) net.PacketConn {
	if link.IsPerfect() {
		return socket
	}
	s := &lineSocket{PacketConn: socket, line: transport.NewLine(link), arrived: make(chan packet, maxUnread), failed: make(chan struct{})}
	go s.receiveAll()
	return s
}

func (s *lineSocket) receiveAll() {
	defer close(s.failed)
	buffer := make([]byte, 1<<16)
	for {
		n, from, err := s.PacketConn.ReadFrom(buffer)
		if err != nil {
			s.readErr = err
			return
		}
		p := packet{bytes.Clone(buffer[:n]), from}
		s.line.Carry(transport.Down, n, func() {
			select {
			case s.arrived <- p:
			default:
			}
		})
	}
}

func (s *lineSocket) ReadFrom(buffer []byte) (int, net.Addr, error) {
	select {
	case p := <-s.arrived:
		return copy(buffer, p.data), p.from, nil
	case <-s.failed:
		return 0, nil, s.readErr
	}
}

func (s *lineSocket) WriteTo(data []byte, to net.Addr) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.isClosed {
		return 0, net.ErrClosed
	}
	data = bytes.Clone(data)
	if s.line.Carry(transport.Up, len(data), func() { s.leave(data, to) }) {
		s.leaving++
	}
	return len(data), nil
}

func (s *lineSocket) leave(data []byte, to net.Addr) {
	_, _ = s.PacketConn.WriteTo(data, to) // A packet that cannot be sent counts as lost.
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.leaving--; s.leaving == 0 && s.isClosed {
		s.PacketConn.Close()
	}
}

// Close leaves the real socket open until the last packet has left, since that packet tells the peer of the end.
func (s *lineSocket) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.isClosed = true; s.leaving > 0 {
		return nil
	}
	return s.PacketConn.Close()
}
