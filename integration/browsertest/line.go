package browsertest

import (
	"bytes"
	"context"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
)

const (
	segmentBytes  = 1448
	headerBytes   = 52 // of IP and TCP, or about those of IP, UDP and a tunnel
	initialWindow = 10 // segments, as in Linux
	// queueTime is how much a download adds to the round trip, by filling the queue of the line.
	queueTime = 50 * time.Millisecond
)

// A Line is a slow connection to a server, which TCP and UDP share. Chromium's own throttling would leave out
// handshakes, slow start and WebTransport. Nothing is lost on a Line.
type Line struct {
	BitsPerSecond int // in each direction
	RoundTrip     time.Duration
}

// A direction carries packets one after the other.
type direction struct {
	Line
	mutex  sync.Mutex
	freeAt time.Time
}

type packet struct {
	data    []byte
	arrives time.Time
}

// Proxy puts a server behind the line until the test ends, and returns the address of the line's near end.
func (l Line) Proxy(t testing.TB, server string) string {
	tcp := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	udp := testkit.Must(net.ListenPacket("udp", tcp.Addr().String()))
	ctx, up, down := t.Context(), &direction{Line: l}, &direction{Line: l}
	context.AfterFunc(ctx, func() { tcp.Close(); udp.Close() })
	go proxyStreams(ctx, tcp, server, up, down)
	go proxyDatagrams(ctx, udp, server, up, down)
	return tcp.Addr().String()
}

func proxyStreams(ctx context.Context, listener net.Listener, server string, up, down *direction) {
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer near.Close()
			time.Sleep(up.RoundTrip) // for the handshake
			if far, err := net.Dial("tcp", server); err == nil {
				go up.stream(ctx, near, far)
				down.stream(ctx, far, near)
			}
		}()
	}
}

// stream copies a connection as TCP would: its window grows by a segment for each acknowledged one, until the
// line is full. It closes the receiver's connection at the end.
func (d *direction) stream(ctx context.Context, from, to net.Conn) {
	defer to.Close()
	window := make(chan struct{}, max(initialWindow, int((d.RoundTrip+queueTime)/d.timeFor(segmentBytes))))
	for range initialWindow {
		window <- struct{}{}
	}
	spare := cap(window) - initialWindow
	packets := make(chan packet, cap(window))
	go func() {
		defer close(packets)
		for buffer := make([]byte, segmentBytes); ; {
			select {
			case <-window:
			case <-ctx.Done():
				return
			}
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			packets <- d.send(buffer[:n])
		}
	}()
	deliver(packets, func(data []byte) {
		_, _ = to.Write(data) // If the receiver is gone, the other direction ends the connection.
		growth := min(spare, 1)
		spare -= growth
		time.AfterFunc(d.RoundTrip/2, func() {
			for range 1 + growth {
				window <- struct{}{}
			}
		})
	})
}

func proxyDatagrams(ctx context.Context, near net.PacketConn, server string, up, down *direction) {
	const maxWaiting, maxDatagram = 1024, 1 << 16
	toServer := map[string]chan packet{} // by the browser's address
	for buffer := make([]byte, maxDatagram); ; {
		n, browser, err := near.ReadFrom(buffer)
		if err != nil {
			break
		}
		if toServer[browser.String()] == nil {
			far := testkit.Must(net.Dial("udp", server))
			context.AfterFunc(ctx, func() { far.Close() })
			going, coming := make(chan packet, maxWaiting), make(chan packet, maxWaiting)
			toServer[browser.String()] = going
			go deliver(going, func(data []byte) { _, _ = far.Write(data) })
			go deliver(coming, func(data []byte) { _, _ = near.WriteTo(data, browser) })
			go func() {
				defer close(coming)
				for buffer := make([]byte, maxDatagram); ; {
					n, err := far.Read(buffer)
					if err != nil {
						return
					}
					coming <- down.send(buffer[:n])
				}
			}()
		}
		toServer[browser.String()] <- up.send(buffer[:n])
	}
	for _, going := range toServer {
		close(going)
	}
}

// send queues a copy of the data behind all that is on its way.
func (d *direction) send(data []byte) packet {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if now := time.Now(); d.freeAt.Before(now) {
		d.freeAt = now
	}
	d.freeAt = d.freeAt.Add(d.timeFor(len(data)))
	return packet{bytes.Clone(data), d.freeAt.Add(d.RoundTrip / 2)}
}

func (l Line) timeFor(size int) time.Duration {
	return time.Duration(8*(size+headerBytes)) * time.Second / time.Duration(l.BitsPerSecond)
}

func deliver(packets <-chan packet, write func([]byte)) {
	for p := range packets {
		time.Sleep(time.Until(p.arrives))
		write(p.data)
	}
}
