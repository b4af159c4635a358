package repair_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/repair"
	"github.com/tickwire/tickwire/netsync/transport"
)

const (
	tick  = time.Second / 30
	limit = 1 << 20
)

// A tap counts what one end sends, and can drop or double its datagrams.
type tap struct {
	transport.DatagramConn
	streamBytes, datagramBytes atomic.Int64
	lost                       atomic.Uint64
	copies                     atomic.Pointer[func() int] // how many times to send a datagram
}

func (t *tap) WriteFrame(frame []byte) error {
	t.streamBytes.Add(int64(len(frame)))
	return t.DatagramConn.WriteFrame(frame)
}

func (t *tap) SendDatagram(datagram []byte) {
	t.datagramBytes.Add(int64(len(datagram)))
	copies := 1
	if choose := t.copies.Load(); choose != nil {
		copies = (*choose)()
	}
	for range copies {
		t.DatagramConn.SendDatagram(datagram)
	}
}

func (t *tap) Lost() uint64 { return t.lost.Load() + t.DatagramConn.Lost() }

func (t *tap) send(copies func() int) { t.copies.Store(&copies) }

// A pair is a client and a server that have finished their handshake.
type pair struct {
	line           *transport.Line
	up, down       *tap
	client, server *repair.Conn
}

func connect(t *testing.T, link transport.Link) *pair {
	line := transport.NewLine(link)
	near, far := line.Pipe()
	p := &pair{line: line, up: &tap{DatagramConn: near}, down: &tap{DatagramConn: far}}
	p.server = repair.Server(p.down)
	testkit.NoError(t, p.server.WriteFrame([]byte("welcome")))
	testkit.Equal(t, string(testkit.Must(near.ReadFrame(limit))), "welcome")
	p.client = repair.Client(p.up)
	t.Cleanup(func() { p.client.Abort(); p.server.Abort() })
	return p
}

// stamped returns a frame that holds the time.
func stamped(size int) []byte {
	return binary.BigEndian.AppendUint64(make([]byte, size-8), uint64(time.Now().UnixNano()))
}

// A watcher reads stamped frames, and notes the longest time that one took.
type watcher struct{ frames, slowest atomic.Int64 }

func watch(conn transport.Conn) *watcher {
	w := new(watcher)
	go func() {
		for {
			frame, err := conn.ReadFrame(limit)
			if err != nil {
				return
			}
			w.frames.Add(1)
			w.slowest.Store(max(w.slowest.Load(), time.Now().UnixNano()-int64(binary.BigEndian.Uint64(frame[len(frame)-8:]))))
		}
	}()
	return w
}

func (w *watcher) takeSlowest() time.Duration { return time.Duration(w.slowest.Swap(0)) }

// play sends a frame of 200 bytes each way on every tick.
func (p *pair) play(t *testing.T, d time.Duration) {
	t.Helper()
	for range d / tick {
		testkit.NoError(t, errors.Join(p.server.WriteFrame(stamped(200)), p.client.WriteFrame(stamped(200))))
		time.Sleep(tick)
	}
}

// lossy returns a pair on a line of 100 ms that loses nothing, and that uses datagrams because it once did.
func lossy(t *testing.T) (p *pair, atClient, atServer *watcher) {
	p = connect(t, transport.Link{Lag: 100 * time.Millisecond})
	atClient, atServer = watch(p.client), watch(p.server)
	p.down.lost.Add(1)
	p.play(t, time.Second)
	return p, atClient, atServer
}

func TestFramesArriveInOrderAndOnceWhateverTheLineDoes(t *testing.T) {
	for seed := range uint64(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { synctest.Test(t, func(t *testing.T) { exchange(t, seed) }) })
	}
}

// randomFrames returns the same frames and pauses for the same seed.
func randomFrames(seed uint64) func() ([]byte, time.Duration) {
	random := rand.New(rand.NewPCG(seed, 1))
	return func() ([]byte, time.Duration) {
		size, pause := random.IntN(300), time.Duration(random.IntN(3))*tick
		switch random.IntN(100) {
		case 0:
			size = random.IntN(100_000)
		case 1, 2, 3:
			size = random.IntN(3000)
		case 4, 5:
			pause = time.Duration(random.IntN(3000)) * time.Millisecond
		}
		return bytes.Repeat([]byte{byte(16 + random.IntN(200))}, size), pause
	}
}

func exchange(t *testing.T, seed uint64) {
	const frames = 400
	random := rand.New(rand.NewPCG(seed, 0))
	milliseconds := func(n int) time.Duration { return time.Duration(random.IntN(n)) * time.Millisecond }
	p := connect(t, transport.Link{Lag: milliseconds(300), Jitter: milliseconds(80), Loss: 0.02 + random.Float64()/5, Seed: seed})
	var sent atomic.Uint64
	p.down.send(func() int { return 1 + int(sent.Add(1)%7/6) })
	var all sync.WaitGroup
	for i, ends := range [][2]transport.Conn{{p.client, p.server}, {p.server, p.client}} {
		all.Go(func() {
			for next, n := randomFrames(2*seed+uint64(i)), 0; n < frames; n++ {
				frame, pause := next()
				if err := ends[0].WriteFrame(frame); err != nil {
					t.Errorf("writing frame %d: %v", n, err)
					return
				}
				time.Sleep(pause)
			}
		})
		all.Go(func() {
			for next, n := randomFrames(2*seed+uint64(i)), 0; n < frames; n++ {
				want, _ := next()
				if got, err := ends[1].ReadFrame(limit); err != nil || !bytes.Equal(got, want) {
					t.Errorf("frame %d has %d bytes instead of %d: %v", n, len(got), len(want), err)
					p.client.Abort()
					return
				}
				if n%150 == 149 {
					time.Sleep(2 * time.Second)
				}
			}
		})
	}
	for range 3 {
		time.Sleep(milliseconds(8000))
		p.line.Cut(transport.Ways(1+random.IntN(3)), milliseconds(2000))
	}
	all.Wait()
	if p.up.datagramBytes.Load() == 0 || p.down.datagramBytes.Load() == 0 {
		t.Error("a direction sent no datagram")
	}
}

// A sink is a connection that loses nothing, and on which a frame is always waiting.
type sink struct {
	transport.DatagramConn
	last []byte
}

func (s *sink) WriteFrame(frame []byte) error { s.last = frame; return nil }
func (s *sink) ReadFrame(int) ([]byte, error) { return s.last, nil }
func (s *sink) Lost() uint64                  { return 0 }

func TestACleanPathCostsNoByteAllocationOrGoroutine(t *testing.T) {
	before, under, frame := runtime.NumGoroutine(), new(sink), stamped(200)
	conn := repair.Client(under)
	allocations := testing.AllocsPerRun(100, func() {
		if conn.WriteFrame(frame) != nil || !bytes.Equal(under.last, frame) || !bytes.Equal(testkit.Must(conn.ReadFrame(limit)), frame) {
			t.Error("the frame has changed")
		}
	})
	if allocations != 0 || runtime.NumGoroutine() > before {
		t.Errorf("%v allocations, and %d goroutines more", allocations, runtime.NumGoroutine()-before)
	}
}

func BenchmarkCleanPath(b *testing.B) {
	conn, frame := repair.Client(new(sink)), stamped(200)
	for b.Loop() {
		_ = conn.WriteFrame(frame)
	}
}

func TestEachDirectionRepeatsAsMuchAsItsLossCallsFor(t *testing.T) {
	for every, copies := range map[int64]int64{50: 2, 10: 3} {
		synctest.Test(t, func(t *testing.T) {
			p, atClient, _ := lossy(t)
			var sent atomic.Int64
			p.down.send(func() int { return int(min(sent.Add(1)%every, 1)) })
			p.play(t, 40*time.Second)
			up, down := p.up.datagramBytes.Load(), p.down.datagramBytes.Load()
			p.play(t, 300*tick)
			testkit.DeepEqual(t, []int64{(p.up.datagramBytes.Load() - up) / 60_000, (p.down.datagramBytes.Load() - down) / 60_000}, []int64{1, copies})
			testkit.Equal(t, atClient.takeSlowest(), 50*time.Millisecond+tick)

			p.down.send(func() int { return 1 })
			p.play(t, 65*time.Second)
			datagrams, stream := p.down.datagramBytes.Load(), p.down.streamBytes.Load()
			p.play(t, 100*tick)
			testkit.DeepEqual(t, []int64{p.down.datagramBytes.Load() - datagrams, p.down.streamBytes.Load() - stream}, []int64{0, 100 * 200})
		})
	}
}

func TestALostLastFrameIsRepaired(t *testing.T) {
	for losses, within := range map[int64]time.Duration{1: 70 * time.Millisecond, 2: 230 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			p, _, atServer := lossy(t)
			time.Sleep(time.Second)
			before := atServer.frames.Load()
			var sent atomic.Int64
			p.up.send(func() int { return int(min(sent.Add(1)/(losses+1), 1)) })
			testkit.NoError(t, p.client.WriteFrame(stamped(20)))
			time.Sleep(time.Second)
			testkit.DeepEqual(t, []any{atServer.frames.Load(), atServer.takeSlowest()}, []any{before + 1, within})
		})
	}
}

func TestAPathThatDropsAllDatagramsUsesTheStream(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, atClient, _ := lossy(t)
		p.down.send(func() int { return 0 })
		p.play(t, 2*time.Second)
		first := atClient.takeSlowest()
		p.play(t, 30*time.Second)
		time.Sleep(time.Second)
		testkit.DeepEqual(t, []any{first < 1100*time.Millisecond, atClient.takeSlowest(), atClient.frames.Load()}, []any{true, 50 * time.Millisecond, int64(33 * 30)})
	})
}

func TestCloseDeliversWhatWasWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, atClient, _ := lossy(t)
		p.down.send(func() int { return 0 })
		testkit.NoError(t, errors.Join(p.server.WriteFrame(stamped(20)), p.server.Close()))
		time.Sleep(time.Second)
		testkit.Equal(t, atClient.frames.Load(), 31)
		_, err := p.client.ReadFrame(limit)
		testkit.ErrorIs(t, err, io.EOF)
		_, err = p.server.ReadFrame(limit)
		testkit.ErrorIs(t, err, net.ErrClosed)
		testkit.ErrorIs(t, p.server.WriteFrame(stamped(20)), net.ErrClosed)
	})
}

func TestAReaderThatStopsBlocksTheWriter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, transport.Link{Lag: 100 * time.Millisecond})
		watch(p.server)
		p.down.lost.Add(1)
		var written atomic.Int64
		go func() {
			for p.server.WriteFrame(stamped(500)) == nil {
				written.Add(1)
				time.Sleep(tick)
			}
		}()
		for range 60 {
			testkit.Must(p.client.ReadFrame(limit))
		}
		time.Sleep(time.Minute)
		blockedAt := written.Load()
		time.Sleep(time.Minute)
		testkit.DeepEqual(t, []any{written.Load(), p.down.datagramBytes.Load() > 500}, []any{blockedAt, true})
		start := time.Now()
		testkit.DeepEqual(t, []any{p.server.Close() != nil, time.Since(start)}, []any{true, transport.CloseTimeout})
		time.Sleep(time.Second)
	})
}

func TestAPeerThatBreaksTheRulesIsRefused(t *testing.T) {
	large := [][]byte{make([]byte, 40_000)}
	for cause, frames := range map[string][][]byte{
		"frame 1000 comes":  {wire.Numbered{First: 1000}.Append(nil)},
		"80000 bytes have":  {wire.Numbered{First: 2, Frames: large}.Append(nil), wire.Numbered{First: 3, Frames: large}.Append(nil)},
		"Have:9":            {wire.Receipt{Have: 9}.Append(nil)},
		"Serial:9":          {wire.Receipt{Serial: 9}.Append(nil)},
		"malformed frame: ": {{byte(wire.TypeNumbered), 0, 1, 200}},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := connect(t, transport.Link{})
			for _, frame := range frames {
				testkit.NoError(t, p.up.WriteFrame(frame))
			}
			_, err := p.server.ReadFrame(limit)
			testkit.ErrorIs(t, err, wire.ErrMalformed, cause)
		})
	}
}

func TestANumberedFrameObeysTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := connect(t, transport.Link{})
		testkit.NoError(t, p.up.WriteFrame([]byte{byte(wire.TypeLossy)}))
		p.up.SendDatagram(wire.Numbered{Serial: 1, First: 1, Frames: [][]byte{stamped(101)}}.Append(nil))
		_, err := p.server.ReadFrame(100)
		testkit.ErrorIs(t, err, transport.ErrFrameTooLarge, "101 bytes")
	})
}
