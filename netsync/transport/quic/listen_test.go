package quic

import (
	"context"
	"errors"
	"net"
	"syscall"
	"testing"
	"time"

	quicgo "github.com/quic-go/quic-go"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

func TestAPeerWithoutAStreamDelaysNobodyAndIsDropped(t *testing.T) {
	simulate(t, func(t *testing.T, n *network) {
		idle, wrong := n.handshake(t), n.handshake(t)
		testkit.Must(testkit.Must(wrong.OpenStream()).Write([]byte("GET /")))
		n.connect(t)
		if idle.Context().Err() != nil || wrong.Context().Err() == nil {
			t.Fatal("by now only the peer with the wrong first byte should be gone")
		}
		time.Sleep(openTimeout)
		testkit.ErrorIs(t, context.Cause(idle.Context()), &quicgo.ApplicationError{Remote: true, ErrorCode: codeRefused})
	})
}

func TestAClientGetsOneStream(t *testing.T) {
	simulate(t, func(t *testing.T, n *network) {
		conn := n.handshake(t)
		testkit.Must(conn.OpenStream())
		_, second := conn.OpenStream()
		_, oneWay := conn.OpenUniStream()
		if second == nil || oneWay == nil {
			t.Errorf("a second stream: %v; a one-way stream: %v", second, oneWay)
		}
	})
}

func TestClientsPastTheWaitingLimitAreRefused(t *testing.T) {
	simulate(t, func(t *testing.T, n *network) {
		n.listener.waiting.Add(maxWaiting - 1)
		last := testkit.Must(n.dial(t))
		testkit.ErrorIs(t, readError(testkit.Must(n.dial(t))), transport.ErrAborted, "busy")
		pair(t, n.listener, last)
		n.connect(t)
	})
}

func TestClosingTheListenerRefusesThoseNotYetAccepted(t *testing.T) {
	simulate(t, func(t *testing.T, n *network) {
		n.connect(t)
		waiting := testkit.Must(n.dial(t))
		time.Sleep(time.Second)
		n.listener.Close()
		testkit.ErrorIs(t, readError(waiting), transport.ErrAborted, "shutting down")
		_, err := n.listener.Accept(t.Context())
		testkit.ErrorIs(t, err, net.ErrClosed)
		if _, err := n.dial(t); err == nil {
			t.Error("a closed listener took a client")
		}
	})
}

func TestThePortIsFreeOnceTheLastConnectionEnds(t *testing.T) {
	l := listenOnLoopback(t, Config{})
	client, server := pair(t, l, testkit.Must(Dial(t.Context(), urlOf(l))))
	l.Close()
	if _, err := Listen(l.Addr().String(), Config{}); !errors.Is(err, syscall.EADDRINUSE) {
		t.Fatalf("listening while a connection lives: %v", err)
	}
	testkit.ErrorIs(t, server.WriteFrame([]byte("bye")), nil)
	wantFrame(t, client, []byte("bye"))
	server.Abort()
	testkit.Must(Listen(l.Addr().String(), Config{})).Close()
}

func TestDialSaysWhenNobodyAnswers(t *testing.T) {
	simulate(t, func(t *testing.T, n *network) {
		n.listener.Close()
		_, err := n.dial(t)
		testkit.ErrorIs(t, err, &quicgo.IdleTimeoutError{}, n.listener.Addr().String(), "no answer")

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err = DialOn(ctx, n.socket(), urlOf(n.listener))
		testkit.ErrorIs(t, err, context.DeadlineExceeded, "no answer")
	})
}
