package transport

import (
	"context"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
)

func readError(conn Conn) error {
	_, err := conn.ReadFrame(1 << 20)
	return err
}

// blocked starts call, checks that it blocks, and returns its later result.
func blocked(t *testing.T, call func() error) <-chan error {
	t.Helper()
	result := make(chan error, 1)
	go func() { result <- call() }()
	synctest.Wait()
	if len(result) > 0 {
		t.Fatalf("did not block: %v", <-result)
	}
	return result
}

func TestPipeBlocksAWriterUntilItsReaderGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b := Pipe()
		frame := make([]byte, 3*pipeCapacity)
		write := blocked(t, func() error { return a.WriteFrame(frame) })
		mustRead(t, b, frame)
		testkit.ErrorIs(t, <-write, nil)
	})
}

func TestPipeDeliversLastFramesToAPeerThatIsStillWriting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b := Pipe()
		mustWrite(t, a, []byte("bye"))
		testkit.ErrorIs(t, a.Close(), nil)
		testkit.ErrorIs(t, a.Close(), nil)
		a.Abort()
		mustWrite(t, b, []byte("unheard"))
		time.Sleep(CloseTimeout)
		testkit.ErrorIs(t, b.WriteFrame(nil), io.ErrClosedPipe)
		mustRead(t, b, []byte("bye"))
		testkit.ErrorIs(t, readError(b), io.EOF)
	})
}

func TestPipeAbortUnblocksBothEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b := Pipe()
		write := blocked(t, func() error { return a.WriteFrame(make([]byte, 2*pipeCapacity)) })
		read := blocked(t, func() error { return readError(a) })
		a.Abort()
		testkit.ErrorIs(t, <-write, net.ErrClosed)
		testkit.ErrorIs(t, <-read, net.ErrClosed)
		testkit.ErrorIs(t, readError(b), ErrAborted)
		testkit.ErrorIs(t, b.WriteFrame(nil), io.ErrClosedPipe)
	})
}

func TestClosingAMemoryListenerKeepsOnlyAcceptedConnections(t *testing.T) {
	listener := NewMemoryListener()
	first, err := listener.Dial(t.Context(), URL{})
	testkit.ErrorIs(t, err, nil)
	second, err := listener.Dial(t.Context(), URL{})
	testkit.ErrorIs(t, err, nil)
	accepted, err := listener.Accept(t.Context())
	testkit.ErrorIs(t, err, nil)
	listener.Close()

	mustWrite(t, first, []byte("hi"))
	mustRead(t, accepted, []byte("hi"))
	testkit.ErrorIs(t, readError(second), ErrAborted)
	_, err = listener.Dial(t.Context(), URL{})
	testkit.ErrorIs(t, err, net.ErrClosed)
	_, err = listener.Accept(t.Context())
	testkit.ErrorIs(t, err, net.ErrClosed)
}

func TestMemoryAcceptEndsWithItsContextOrListener(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener := NewMemoryListener()
		ctx, cancel := context.WithCancel(t.Context())
		canceled := blocked(t, func() error { _, err := listener.Accept(ctx); return err })
		closed := blocked(t, func() error { _, err := listener.Accept(t.Context()); return err })
		cancel()
		testkit.ErrorIs(t, <-canceled, context.Canceled)
		listener.Close()
		testkit.ErrorIs(t, <-closed, net.ErrClosed)
	})
}
