package quic

import (
	"bytes"
	"io"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

func TestFramesCrossLoopbackBothWays(t *testing.T) {
	l := listenOnLoopback(t, Config{})
	_, port, _ := net.SplitHostPort(l.Addr().String())
	client, server := pair(t, l, testkit.Must(Dial(t.Context(), transport.URL{Host: "localhost:" + port, Pin: l.Pin()})))
	for _, frame := range [][]byte{{}, []byte("hi"), bytes.Repeat([]byte("tickwire!"), 200_000)} {
		down := inBackground(func() error { return server.WriteFrame(frame) })
		up := inBackground(func() error { return client.WriteFrame(frame) })
		wantFrame(t, client, frame)
		wantFrame(t, server, frame)
		testkit.ErrorIs(t, <-down, nil)
		testkit.ErrorIs(t, <-up, nil)
	}
}

func TestCloseWaitsForALateReaderThatIsStillWriting(t *testing.T) {
	simulate(t, func(t *testing.T, n *network) {
		client, server := n.connect(t)
		read := inBackground(func() error { return readError(server) })
		synctest.Wait()
		testkit.ErrorIs(t, server.WriteFrame([]byte("bye")), nil)
		first, second := inBackground(server.Close), inBackground(server.Close)
		testkit.ErrorIs(t, <-read, net.ErrClosed)
		n.listener.Close()

		testkit.ErrorIs(t, client.WriteFrame(make([]byte, 200_000)), nil)
		time.Sleep(transport.CloseTimeout / 2)
		wantFrame(t, client, []byte("bye"))
		testkit.ErrorIs(t, readError(client), io.EOF)
		testkit.ErrorIs(t, <-first, nil)
		testkit.ErrorIs(t, <-second, nil)
		testkit.ErrorIs(t, client.Close(), nil)
		testkit.ErrorIs(t, server.WriteFrame(nil), net.ErrClosed)
	})
}

func TestBothEndsCanCloseAtOnce(t *testing.T) {
	simulate(t, func(t *testing.T, n *network) {
		client, server := n.connect(t)
		closed := inBackground(client.Close)
		testkit.ErrorIs(t, server.Close(), nil)
		testkit.ErrorIs(t, <-closed, nil)
	})
}

func TestCloseGivesUpOnAPeerThatDoesNotRead(t *testing.T) {
	simulate(t, func(t *testing.T, n *network) {
		client, server := n.connect(t)
		write := inBackground(func() error { return server.WriteFrame(make([]byte, 1<<20)) })
		synctest.Wait()
		start := time.Now()
		testkit.ErrorIs(t, server.Close(), os.ErrDeadlineExceeded)
		if waited := time.Since(start); waited != transport.CloseTimeout {
			t.Errorf("waited %v", waited)
		}
		testkit.ErrorIs(t, <-write, net.ErrClosed)
		testkit.ErrorIs(t, readError(client), transport.ErrAborted)
	})
}

func TestAbortUnblocksReaderAndWriter(t *testing.T) {
	simulate(t, func(t *testing.T, n *network) {
		client, server := n.connect(t)
		write := inBackground(func() error { return client.WriteFrame(make([]byte, 1<<20)) })
		read := inBackground(func() error { return readError(client) })
		time.Sleep(time.Minute)
		client.Abort()
		testkit.ErrorIs(t, <-write, net.ErrClosed)
		testkit.ErrorIs(t, <-read, net.ErrClosed)
		testkit.ErrorIs(t, readError(server), transport.ErrAborted)
	})
}

func TestAQuietPeerStaysAndADeadOneIsNoticed(t *testing.T) {
	simulate(t, func(t *testing.T, n *network) {
		client, server := n.connect(t)
		time.Sleep(time.Minute)
		testkit.ErrorIs(t, client.WriteFrame([]byte("here")), nil)
		wantFrame(t, server, []byte("here"))

		n.cut.Store(true)
		start := time.Now()
		testkit.ErrorIs(t, readError(server), os.ErrDeadlineExceeded, "stopped answering")
		testkit.ErrorIs(t, readError(client), os.ErrDeadlineExceeded)
		if waited := time.Since(start); waited > 11*time.Second {
			t.Errorf("noticed after %v", waited)
		}
	})
}
