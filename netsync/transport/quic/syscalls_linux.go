//go:build amd64 || arm64

package quic

// This file makes a busySocket's system calls, which needs package unsafe. The calls that cannot block are raw: any
// other call wakes the runtime's monitor thread, which then polls every 20 µs.

import (
	"math/bits"
	"net"
	"net/netip"
	"os"
	"strconv"
	"unsafe"

	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"
)

// batchSize is how many packets quic-go reads at once.
const batchSize = 8

// A readBatch holds the arguments of recvmmsg.
type readBatch struct {
	headers [batchSize]struct {
		unix.Msghdr
		length uint32
	}
	buffers [batchSize]unix.Iovec
	senders [batchSize]socketAddress
}

// prepare points the batch at the messages' buffers, and returns the messages that it has room for.
func (b *readBatch) prepare(messages []ipv4.Message) []ipv4.Message {
	messages = messages[:min(len(messages), batchSize)]
	for i := range messages {
		b.buffers[i] = iovecOf(messages[i].Buffers[0])
		b.headers[i].Msghdr = headerOf(&b.senders[i], &b.buffers[i], messages[i].OOB)
	}
	return messages
}

// receive fills the prepared messages with the packets that have arrived, if any.
func (b *readBatch) receive(fd int, messages []ipv4.Message) (int, error) {
	n, _, errno := unix.RawSyscall6(unix.SYS_RECVMMSG, uintptr(fd), uintptr(unsafe.Pointer(&b.headers)), uintptr(len(messages)), unix.MSG_DONTWAIT, 0, 0)
	if errno == unix.EAGAIN || errno == unix.EINTR {
		return 0, nil
	} else if errno != 0 {
		return 0, os.NewSyscallError("recvmmsg", errno)
	}
	for i := range n {
		m, header := &messages[i], &b.headers[i]
		m.N, m.NN, m.Addr = int(header.length), int(header.Controllen), b.senders[i].udpAddr()
	}
	return int(n), nil
}

// send returns errors in the form that quic-go looks for.
func send(fd int, packet, oob []byte, to *net.UDPAddr, isIPv6 bool) error {
	address, buffer := socketAddressOf(to, isIPv6), iovecOf(packet)
	header := headerOf(&address, &buffer, oob)
	_, _, errno := unix.RawSyscall(unix.SYS_SENDMSG, uintptr(fd), uintptr(unsafe.Pointer(&header)), unix.MSG_DONTWAIT)
	for errno == unix.EAGAIN || errno == unix.EINTR {
		_, _, errno = unix.Syscall(unix.SYS_SENDMSG, uintptr(fd), uintptr(unsafe.Pointer(&header)), 0)
	}
	if errno != 0 {
		return os.NewSyscallError("sendmsg", errno)
	}
	return nil
}

// hasEvent asks an epoll instance without waiting. After a failure it reports true, so that the caller looks itself.
func hasEvent(epoll uintptr) bool {
	var event unix.EpollEvent
	n, _, _ := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, epoll, uintptr(unsafe.Pointer(&event)), 1, 0, 0, 0)
	return n != 0
}

func iovecOf(data []byte) unix.Iovec {
	return unix.Iovec{Base: unsafe.SliceData(data), Len: uint64(len(data))}
}

func headerOf(peer *socketAddress, buffer *unix.Iovec, oob []byte) unix.Msghdr {
	return unix.Msghdr{
		Name: (*byte)(unsafe.Pointer(peer)), Namelen: unix.SizeofSockaddrInet6, Iov: buffer, Iovlen: 1,
		Control: unsafe.SliceData(oob), Controllen: uint64(len(oob)),
	}
}

// A socketAddress is an IPv6 or an IPv4 address as the kernel has it. The two begin alike, and the port is big-endian.
type socketAddress unix.RawSockaddrInet6

func (a *socketAddress) ipv4() *[4]byte { return &(*unix.RawSockaddrInet4)(unsafe.Pointer(a)).Addr }

func socketAddressOf(addr *net.UDPAddr, isIPv6 bool) socketAddress {
	a := socketAddress{Family: unix.AF_INET, Port: bits.ReverseBytes16(uint16(addr.Port))}
	if isIPv6 {
		a.Family, a.Scope_id = unix.AF_INET6, zoneIndex(addr.Zone)
		copy(a.Addr[:], addr.IP.To16())
	} else {
		copy(a.ipv4()[:], addr.IP.To4())
	}
	return a
}

// zoneIndex returns the index of the interface that a zone names or numbers, or 0.
func zoneIndex(zone string) uint32 {
	if zone == "" {
		return 0
	}
	if index, err := strconv.ParseUint(zone, 10, 32); err == nil {
		return uint32(index)
	}
	if named, err := net.InterfaceByName(zone); err == nil {
		return uint32(named.Index)
	}
	return 0
}

func (a *socketAddress) udpAddr() *net.UDPAddr {
	ip := netip.AddrFrom16(a.Addr)
	if a.Family == unix.AF_INET {
		ip = netip.AddrFrom4(*a.ipv4())
	} else if a.Scope_id != 0 {
		ip = ip.WithZone(strconv.Itoa(int(a.Scope_id)))
	}
	return net.UDPAddrFromAddrPort(netip.AddrPortFrom(ip, bits.ReverseBytes16(a.Port)))
}
