//go:build amd64 || arm64

package quic

import (
	"errors"
	"net"
	"os"
	"reflect"
	"testing"
	"time"

	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"

	"github.com/tickwire/tickwire/internal/testkit"
)

func openBusySocket(t *testing.T, address string) *busySocket {
	plain, err := net.ListenPacket("udp", address)
	if err != nil {
		t.Skip(err) // The machine may lack IPv6.
	}
	s := testkit.Must(forManyConnections(plain)).(*busySocket)
	t.Cleanup(func() { s.Close() })
	return s
}

func emptyMessages() []ipv4.Message {
	messages := make([]ipv4.Message, batchSize)
	for i := range messages {
		messages[i].Buffers = [][]byte{make([]byte, 16)}
	}
	return messages
}

func TestABusySocketEchoesBurstsOfEverySize(t *testing.T) {
	for _, address := range []string{"127.0.0.1:0", "[::1]:0"} {
		t.Run(address, func(t *testing.T) {
			s, messages := openBusySocket(t, address), emptyMessages()
			peer := testkit.Must(net.Dial("udp", s.LocalAddr().String()))
			defer peer.Close()
			for burst := 1; burst <= 2*batchSize+1; burst++ {
				sent := inBackground(func() (err error) {
					for i := 0; i < burst && err == nil; i++ {
						_, err = peer.Write([]byte{byte(i)})
					}
					return err
				})
				for left := burst; left > 0; {
					for _, m := range messages[:testkit.Must(s.ReadBatch(messages, 0))] {
						_, _, err := s.WriteMsgUDP(m.Buffers[0][:m.N], nil, m.Addr.(*net.UDPAddr))
						testkit.NoError(t, err)
						left--
					}
				}
				testkit.NoError(t, <-sent)
				var echo [2]byte
				echoed := map[byte]bool{}
				for range burst {
					if n := testkit.Must(peer.Read(echo[:])); n != 1 || int(echo[0]) >= burst || echoed[echo[0]] {
						t.Fatalf("a burst of %d brought back %v", burst, echo[:n])
					}
					echoed[echo[0]] = true
				}
			}
		})
	}
}

func TestABusySocketFailsAsQUICExpects(t *testing.T) {
	s := openBusySocket(t, "127.0.0.1:0")
	read := func() error {
		_, err := s.ReadBatch(emptyMessages(), 0)
		return err
	}
	if _, _, err := s.WriteMsgUDP(oversized[:], nil, s.LocalAddr().(*net.UDPAddr)); !errors.Is(err, unix.EMSGSIZE) {
		t.Errorf("sending too much: %v", err)
	}
	reading := inBackground(read)
	testkit.NoError(t, s.SetReadDeadline(time.Now()))
	if err := <-reading; !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("reading past the deadline: %v", err)
	}
	testkit.NoError(t, s.SetReadDeadline(time.Time{}))
	reading = inBackground(read)
	testkit.NoError(t, s.Close())
	if <-reading == nil {
		t.Error("a closed socket was read")
	}
}

// A server on ":4433" has such a socket, and is told to which of its addresses each packet came.
func TestASocketForBothFamiliesServesAnIPv4Client(t *testing.T) {
	fd, err := unix.Socket(unix.AF_INET6, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Skip(err) // The machine may lack IPv6.
	}
	file := os.NewFile(uintptr(fd), "udp")
	defer file.Close()
	testkit.NoError(t, errors.Join(
		unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0),
		unix.SetsockoptInt(fd, unix.IPPROTO_IP, unix.IP_PKTINFO, 1),
		unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO, 1),
		unix.Bind(fd, &unix.SockaddrInet6{Addr: [16]byte(net.IPv4(127, 0, 0, 1))}),
	))
	l := testkit.Must(ListenOn(testkit.Must(forManyConnections(testkit.Must(net.FilePacketConn(file)))), Config{}))
	defer l.Close()
	client, server := pair(t, l, testkit.Must(Dial(t.Context(), urlOf(l))))
	testkit.NoError(t, server.WriteFrame([]byte("hello")))
	wantFrame(t, client, []byte("hello"))
}

func TestSocketAddressesKeepTheirMeaning(t *testing.T) {
	for _, addr := range []*net.UDPAddr{
		{IP: net.IP{127, 0, 0, 1}, Port: 0x1234},
		{IP: net.IPv4(127, 0, 0, 1), Port: 1}, // as a socket for both families has it
		{IP: net.ParseIP("fe80::1"), Port: 65535, Zone: "7"},
	} {
		raw := socketAddressOf(addr, len(addr.IP) == net.IPv6len)
		if got := raw.udpAddr(); !reflect.DeepEqual(got, addr) {
			t.Errorf("%v became %v", addr, got)
		}
	}
}
