//go:build !js

package transport_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testpage"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
	"github.com/tickwire/tickwire/netsync/transport/websocket"
)

func TestMain(m *testing.M) { testkit.RunWithoutLeaks(m) }

func expectFrame(t *testing.T, conn transport.Conn, want []byte) {
	t.Helper()
	if got, err := conn.ReadFrame(len(want)); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("read %d bytes, %v; want the %d written", len(got), err, len(want))
	}
}

func start(call func() error) <-chan error {
	result := make(chan error, 1)
	go func() { result <- call() }()
	return result
}

func readOne(conn transport.Conn) error {
	_, err := conn.ReadFrame(1 << 24)
	return err
}

// flood writes until that fails.
func flood(conn transport.Conn) (err error) {
	for frame := make([]byte, 32<<10); err == nil; {
		err = conn.WriteFrame(frame)
	}
	return err
}

// network is one way to reach a server.
type network struct {
	host   net.Addr
	pin    string
	dial   transport.Dialer
	accept func(context.Context) (transport.Conn, error)
}

func networks(t *testing.T) map[string]network {
	udp, err := quic.Listen("127.0.0.1:0", quic.Config{CheckBrowser: func(*http.Request) error { return nil }})
	testkit.ErrorIs(t, err, nil)
	t.Cleanup(func() { udp.Close() })
	hashes, err := udp.CertificateHashes()
	testkit.ErrorIs(t, err, nil)

	sockets := websocket.NewListener()
	plain, secure := httptest.NewServer(sockets), httptest.NewTLSServer(sockets)
	t.Cleanup(plain.Close)
	t.Cleanup(secure.Close)
	distant := websocket.NewListener()
	distant.Line = transport.NewLine(transport.Link{Lag: 10 * time.Millisecond})
	lagged := httptest.NewServer(distant)
	t.Cleanup(lagged.Close)
	roots := secure.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
	return map[string]network{
		"QUIC":          {udp.Addr(), udp.Pin(), quic.Dial, udp.Accept},
		"WebTransport":  {udp.Addr(), "", testpage.Page{Hashes: hashes}.WebTransport, udp.Accept},
		"QUIC with lag": {udp.Addr(), udp.Pin(), quic.DialOver(transport.Link{Lag: 10 * time.Millisecond}), udp.Accept},
		"ws with lag":   {lagged.Listener.Addr(), "", testpage.Page{}.WebSocket, distant.Accept},
		"ws":            {plain.Listener.Addr(), "", testpage.Page{}.WebSocket, sockets.Accept},
		"wss":           {secure.Listener.Addr(), "", testpage.Page{Roots: roots}.WebSocket, sockets.Accept},
	}
}

// onEachNetwork holds the server's end of every real transport to what [transport.Conn] promises.
func onEachNetwork(t *testing.T, test func(t *testing.T, client, server transport.Conn)) {
	for name, n := range networks(t) {
		client, err := n.dial(t.Context(), transport.URL{Host: n.host.String(), Pin: n.pin})
		testkit.ErrorIs(t, err, nil)
		server, err := n.accept(t.Context())
		testkit.ErrorIs(t, err, nil)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			defer client.Abort()
			defer server.Abort()
			test(t, client, server)
		})
	}
}

func TestFramesOfAnySizeCrossBothWays(t *testing.T) {
	onEachNetwork(t, func(t *testing.T, client, server transport.Conn) {
		for _, frame := range [][]byte{{}, []byte("hi"), bytes.Repeat([]byte("tickwire!"), 100_000)} {
			down := start(func() error { return server.WriteFrame(frame) })
			up := start(func() error { return client.WriteFrame(frame) })
			expectFrame(t, client, frame)
			expectFrame(t, server, frame)
			testkit.ErrorIs(t, errors.Join(<-down, <-up), nil)
		}
		testkit.ErrorIs(t, client.WriteFrame(make([]byte, 11)), nil)
		_, err := server.ReadFrame(10)
		testkit.ErrorIs(t, err, transport.ErrFrameTooLarge)
	})
}

func TestLastFramesReachAClientThatIsStillWriting(t *testing.T) {
	onEachNetwork(t, func(t *testing.T, client, server transport.Conn) {
		read := start(func() error { return readOne(server) })
		testkit.ErrorIs(t, server.WriteFrame([]byte("bye")), nil)
		first, second := start(server.Close), start(server.Close)
		for server.WriteFrame(nil) == nil { // until the closing has begun
			runtime.Gosched()
		}
		testkit.ErrorIs(t, client.WriteFrame(make([]byte, 200_000)), nil)
		expectFrame(t, client, []byte("bye"))
		var err error
		for err == nil {
			err = readOne(client)
		}
		testkit.ErrorIs(t, err, io.EOF)
		testkit.ErrorIs(t, errors.Join(<-first, <-second), nil)
		testkit.ErrorIs(t, <-read, net.ErrClosed)
	})
}

func TestAClientsCloseIsAnEndAndItsAbortIsNot(t *testing.T) {
	onEachNetwork(t, func(t *testing.T, client, server transport.Conn) {
		testkit.ErrorIs(t, client.WriteFrame([]byte("bye")), nil)
		closed := start(client.Close)
		expectFrame(t, server, []byte("bye"))
		testkit.ErrorIs(t, readOne(server), io.EOF)
		testkit.ErrorIs(t, errors.Join(<-closed, server.Close()), nil)
	})
	onEachNetwork(t, func(t *testing.T, client, server transport.Conn) {
		client.Abort()
		err := readOne(server)
		if testkit.ErrorIs(t, err, transport.ErrAborted); errors.Is(err, io.EOF) {
			t.Errorf("%v passes for an orderly end", err)
		}
	})
}

func TestCloseGivesUpOnAClientThatDoesNotRead(t *testing.T) {
	onEachNetwork(t, func(t *testing.T, _, server transport.Conn) {
		testkit.ErrorIs(t, server.WriteFrame([]byte("unread")), nil)
		write := start(func() error { return flood(server) })
		testkit.ErrorIs(t, server.Close(), os.ErrDeadlineExceeded)
		testkit.ErrorIs(t, <-write, net.ErrClosed)
	})
}

func TestAbortUnblocksReaderWriterAndClose(t *testing.T) {
	onEachNetwork(t, func(t *testing.T, client, server transport.Conn) {
		write, read := start(func() error { return flood(server) }), start(func() error { return readOne(server) })
		testkit.ErrorIs(t, readOne(client), nil)
		closed := start(server.Close)
		server.Abort()
		testkit.ErrorIs(t, <-write, net.ErrClosed)
		testkit.ErrorIs(t, <-read, net.ErrClosed)
		testkit.ErrorIs(t, <-closed, nil)
	})
}

func TestDatagramsUpToTheLimitCrossBothWaysExceptOnWebSocket(t *testing.T) {
	onEachNetwork(t, func(t *testing.T, client, server transport.Conn) {
		near, _ := client.(transport.DatagramConn)
		far, has := server.(transport.DatagramConn)
		if has == strings.Contains(t.Name(), "/ws") {
			t.Fatalf("has datagrams: %v", has)
		} else if !has {
			return
		}
		for from, to := range map[transport.DatagramConn]transport.DatagramConn{near: far, far: near} {
			largest := bytes.Repeat([]byte{7}, from.MaxDatagram())
			from.SendDatagram(make([]byte, 2000))
			from.SendDatagram(largest)
			if got, err := to.ReadDatagram(); len(got) < 1000 || !bytes.Equal(got, largest) {
				t.Errorf("read %d of %d bytes, %v", len(got), len(largest), err)
			}
		}
		near.Abort()
		_, err := far.ReadDatagram()
		testkit.ErrorIs(t, err, net.ErrClosed)
	})
}
