package transport

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"testing"
	"testing/iotest"
)

// tape is a stream that plays back what was written to it, and counts writes.
type tape struct {
	bytes.Buffer
	writes int
}

func (s *tape) Write(p []byte) (int, error) { s.writes++; return s.Buffer.Write(p) }
func (s *tape) Close() error                { return nil }
func (s *tape) Abort()                      {}
func (s *tape) RemoteAddr() net.Addr        { return memoryAddr{} }

// trickle delivers its tape a byte at a time.
type trickle struct{ tape }

func (s *trickle) Read(p []byte) (int, error) { return iotest.OneByteReader(&s.tape).Read(p) }

func connReading(data []byte) *framedConn {
	return NewConn(&tape{Buffer: *bytes.NewBuffer(data)}).(*framedConn)
}

func mustWrite(t *testing.T, conn Conn, frame []byte) {
	t.Helper()
	if err := conn.WriteFrame(frame); err != nil {
		t.Fatal(err)
	}
}

func mustRead(t *testing.T, conn Conn, want []byte) {
	t.Helper()
	if got, err := conn.ReadFrame(len(want)); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("read %d bytes, %v; want the %d written", len(got), err, len(want))
	}
}

func TestFramesSurviveMergingAndSplitting(t *testing.T) {
	data := make([]byte, 3*ordinaryFrame)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	sizes := []int{0, 1, 127, 128, readAhead, readAhead + 1, ordinaryFrame, ordinaryFrame + 1, len(data), 0, 5}
	for _, stream := range []Stream{new(tape), new(trickle)} {
		conn := NewConn(stream)
		for _, size := range sizes {
			mustWrite(t, conn, data[len(data)-size:])
		}
		for _, size := range sizes {
			mustRead(t, conn, data[len(data)-size:])
		}
		if _, err := conn.ReadFrame(1); !errors.Is(err, io.EOF) {
			t.Errorf("after the last frame: %v", err)
		}
	}
}

func TestAnOrdinaryFrameIsOneWrite(t *testing.T) {
	stream := new(tape)
	mustWrite(t, NewConn(stream), make([]byte, ordinaryFrame))
	if stream.writes != 1 {
		t.Errorf("%d writes", stream.writes)
	}
}

func TestSteadyFramesDoNotAllocate(t *testing.T) {
	for _, size := range []int{100, 2 * ordinaryFrame} {
		conn, frame := NewConn(new(tape)), make([]byte, size)
		if n := testing.AllocsPerRun(50, func() { mustWrite(t, conn, frame); mustRead(t, conn, frame) }); n != 0 {
			t.Errorf("%v allocations for a frame of %d bytes", n, size)
		}
	}
}

func TestAFrameOverTheLimitIsRefusedForGood(t *testing.T) {
	conn := connReading(append(binary.AppendUvarint(nil, 11), make([]byte, 11)...))
	for range 2 {
		_, err := conn.ReadFrame(10)
		if !errors.Is(err, ErrFrameTooLarge) || !strings.Contains(err.Error(), "11 bytes, and the limit is 10") {
			t.Fatal(err)
		}
	}
	if cap(conn.body) != 0 {
		t.Errorf("allocated %d bytes", cap(conn.body))
	}
}

func TestAnnouncingALargeFrameReservesNothing(t *testing.T) {
	conn := connReading(append(binary.AppendUvarint(nil, 1<<30), "short"...))
	if _, err := conn.ReadFrame(1 << 30); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Error(err)
	}
	if cap(conn.body) > readAhead {
		t.Errorf("holds %d bytes", cap(conn.body))
	}
}

func TestALargeFrameDoesNotKeepItsMemory(t *testing.T) {
	conn := connReading(nil)
	for _, frame := range [][]byte{make([]byte, 1<<20), {1}} {
		mustWrite(t, conn, frame)
		mustRead(t, conn, frame)
	}
	if held := cap(conn.body) + cap(conn.out); held > ordinaryFrame {
		t.Errorf("holds %d bytes", held)
	}
}

// FuzzReadFrame compares the reader with slicing the whole input.
func FuzzReadFrame(f *testing.F) {
	f.Add([]byte("\x02hi\x00\x01!"), uint32(2))
	f.Add([]byte("\xff\xff\xff\x7fcut"), uint32(1<<30))
	f.Add(bytes.Repeat([]byte{0xff}, 11), uint32(9))
	f.Fuzz(func(t *testing.T, data []byte, limit uint32) {
		limit >>= 1
		conn := connReading(data)
		for rest := data; ; {
			got, err := conn.ReadFrame(int(limit))
			if cap(conn.body) > 4*len(data)+2*readAhead {
				t.Fatalf("holds %d bytes for an input of %d", cap(conn.body), len(data))
			}
			size, n := binary.Uvarint(rest)
			if n <= 0 || size > uint64(limit) || size > uint64(len(rest)-n) {
				if err == nil || errors.Is(err, io.EOF) != (len(rest) == 0) {
					t.Fatalf("with %d bytes left: %v", len(rest), err)
				}
				return
			}
			if want := rest[n:][:size]; err != nil || !bytes.Equal(got, want) {
				t.Fatalf("read %q, %v; want %q", got, err, want)
			}
			rest = rest[n:][size:]
		}
	})
}
