//go:build amd64 || arm64

package quic

import (
	"cmp"
	"errors"
	"net"
	"os"
	"syscall"
	"time"

	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"
)

const (
	wantedBuffer        = 7 << 20   // what quic-go asks for
	bufferPerConnection = 208 << 10 // what Linux gives a socket by default
)

// A busySocket is a UDP socket that wakes threads less often than a net.UDPConn. Go's poller also watches a
// net.UDPConn for room to write, and so wakes an idle thread for every packet that is sent. For a busySocket, the
// poller watches an epoll instance instead, which reports only arrivals.
//
// It has the methods that quic-go calls. One goroutine may read, and any number may write.
type busySocket struct {
	*net.UDPConn // closed; it provides LocalAddr, and methods that quic-go requires but never calls

	file, epoll       *os.File
	rawFile, rawEpoll syscall.RawConn
	isIPv6            bool

	batch     readBatch
	isDrained bool // The last read left nothing in the socket.
}

// forManyConnections closes a socket from net.ListenPacket, and returns a busySocket in its place.
func forManyConnections(socket net.PacketConn) (net.PacketConn, error) {
	s := &busySocket{UDPConn: socket.(*net.UDPConn)}
	defer socket.Close()
	original, err := s.UDPConn.SyscallConn()
	if err == nil {
		err = control(original, s.open)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *busySocket) open(original int) error {
	fd, err := unix.FcntlInt(uintptr(original), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return err
	}
	if s.file, s.rawFile, err = newFile(fd, false); err != nil {
		return err
	}
	domain, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_DOMAIN)
	if s.isIPv6 = domain == unix.AF_INET6; err != nil {
		return err
	}
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return err
	}
	if s.epoll, s.rawEpoll, err = newFile(epoll, true); err != nil {
		return err
	}
	return unix.EpollCtl(epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN})
}

// newFile takes over a descriptor. Go's poller watches a file only if it is non-blocking.
func newFile(fd int, isPolled bool) (*os.File, syscall.RawConn, error) {
	modeErr := unix.SetNonblock(fd, isPolled)
	file := os.NewFile(uintptr(fd), "udp")
	raw, err := file.SyscallConn()
	return file, raw, cmp.Or(modeErr, err)
}

func control(raw syscall.RawConn, call func(fd int) error) (err error) {
	closed := raw.Control(func(fd uintptr) { err = call(int(fd)) })
	return cmp.Or(closed, err)
}

// ReadBatch waits for packets, and reads as many as fit.
func (s *busySocket) ReadBatch(messages []ipv4.Message, _ int) (n int, err error) {
	messages = s.batch.prepare(messages)
	ended := s.rawEpoll.Read(func(epoll uintptr) (isDone bool) {
		for !isDone && (!s.isDrained || hasEvent(epoll)) {
			err = control(s.rawFile, func(fd int) (err error) {
				n, err = s.batch.receive(fd, messages)
				return err
			})
			s.isDrained, isDone = n < len(messages), n > 0 || err != nil
		}
		return isDone
	})
	return n, cmp.Or(ended, err)
}

// WriteMsgUDP sends a packet. It blocks while the socket's buffer is full.
func (s *busySocket) WriteMsgUDP(packet, oob []byte, to *net.UDPAddr) (n, oobn int, err error) {
	if err := control(s.rawFile, func(fd int) error { return send(fd, packet, oob, to, s.isIPv6) }); err != nil {
		return 0, 0, err
	}
	return len(packet), len(oob), nil
}

func (s *busySocket) SyscallConn() (syscall.RawConn, error) { return s.rawFile, nil }
func (s *busySocket) SetReadDeadline(t time.Time) error     { return s.epoll.SetReadDeadline(t) }
func (s *busySocket) SetReadBuffer(bytes int) error         { return s.setOption(unix.SO_RCVBUF, bytes) }
func (s *busySocket) SetWriteBuffer(bytes int) error        { return s.setOption(unix.SO_SNDBUF, bytes) }
func (s *busySocket) Close() error                          { return errors.Join(s.epoll.Close(), s.file.Close()) }

func (s *busySocket) setOption(option, value int) error {
	return control(s.rawFile, func(fd int) error { return unix.SetsockoptInt(fd, unix.SOL_SOCKET, option, value) })
}

// connectionsFor returns how many clients may share a socket from forManyConnections. Each gets as much of its
// buffer as an ordinary socket has, so that sharing loses no packets.
func connectionsFor(socket net.PacketConn) int {
	s, size := socket.(*busySocket), 0
	_ = s.SetReadBuffer(wantedBuffer) // What counts is the size that the socket then has.
	_ = control(s.rawFile, func(fd int) (err error) {
		size, err = unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF)
		return err
	})
	return max(size/bufferPerConnection, 1)
}
