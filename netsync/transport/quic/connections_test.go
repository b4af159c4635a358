package quic

import (
	"bytes"
	"net"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	quicgo "github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/testutils/simnet"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

func TestMain(m *testing.M) { testkit.RunWithoutLeaks(m) }

func readError(conn transport.Conn) error {
	_, err := conn.ReadFrame(1 << 24)
	return err
}

func wantFrame(t *testing.T, conn transport.Conn, want []byte) {
	t.Helper()
	if got, err := conn.ReadFrame(len(want)); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("read %d bytes, %v; want the %d written", len(got), err, len(want))
	}
}

func inBackground(call func() error) <-chan error {
	result := make(chan error, 1)
	go func() { result <- call() }()
	return result
}

func urlOf(l *Listener) transport.URL { return transport.URL{Host: l.Addr().String(), Pin: l.Pin()} }

func listenOnLoopback(t *testing.T, config Config) *Listener {
	l := testkit.Must(Listen("127.0.0.1:0", config))
	t.Cleanup(func() { l.Close() })
	return l
}

// pair accepts the server's end of client.
func pair(t *testing.T, l *Listener, client transport.Conn) (_, server transport.Conn) {
	t.Cleanup(client.Abort)
	server = testkit.Must(l.Accept(t.Context()))
	t.Cleanup(server.Abort)
	return client, server
}

// network is a simulated network with one server, in virtual time.
type network struct {
	simnet.PerfectRouter
	cut      atomic.Bool
	hosts    byte
	listener *Listener
}

func simulate(t *testing.T, test func(*testing.T, *network)) {
	synctest.Test(t, func(t *testing.T) {
		n := new(network)
		n.listener = testkit.Must(ListenOn(n.socket(), Config{}))
		defer n.listener.Close()
		test(t, n)
	})
}

func (n *network) SendPacket(packet simnet.Packet) error {
	if !n.cut.Load() {
		time.AfterFunc(10*time.Millisecond, func() { _ = n.PerfectRouter.SendPacket(packet) })
	}
	return nil
}

func (n *network) socket() net.PacketConn {
	n.hosts++
	return simnet.NewSimConn(&net.UDPAddr{IP: net.IPv4(192, 0, 2, n.hosts), Port: 4433}, n)
}

func (n *network) dial(t *testing.T) (transport.Conn, error) {
	return DialOn(t.Context(), n.socket(), urlOf(n.listener))
}

func (n *network) connect(t *testing.T) (client, server transport.Conn) {
	return pair(t, n.listener, testkit.Must(n.dial(t)))
}

// handshake connects without opening a stream.
func (n *network) handshake(t *testing.T) *quicgo.Conn {
	endpoint := newEndpoint(n.socket())
	t.Cleanup(func() { closeEndpoint(endpoint) })
	config := dialer{url: urlOf(n.listener)}.clientTLS("server")
	return testkit.Must(endpoint.Dial(t.Context(), n.listener.Addr(), config, clientSettings()))
}
