package quic

import (
	"bytes"
	"context"
	"errors"
	"net"
	"sync"

	quicgo "github.com/quic-go/quic-go"
)

const (
	// maxUnsent is how many datagrams may wait here once quic-go's own queue of 32 is full. It also has to hold a
	// burst that is sent before the sending goroutine gets to run.
	maxUnsent = 32
	// webPrefix is the room for the session's number, which starts each WebTransport datagram.
	webPrefix = 8
)

// oversized fits no packet.
var oversized [1 << 16]byte

// datagramCarrier is a QUIC connection or a WebTransport session.
type datagramCarrier interface {
	SendDatagram([]byte) error
	ReceiveDatagram(context.Context) ([]byte, error)
}

// datagrams implements [transport.Datagrams]. A goroutine does the sending, because quic-go blocks while its queue
// is full.
type datagrams struct {
	conn    *quicgo.Conn
	carrier datagramCarrier
	prefix  int // the bytes that the carrier puts before each datagram

	startSending sync.Once
	unsent       chan []byte
}

// MaxDatagram offers quic-go a datagram that is too large, since only the refusal tells the path's limit.
func (d *datagrams) MaxDatagram() int {
	if refusal, ok := errors.AsType[*quicgo.DatagramTooLargeError](d.conn.SendDatagram(oversized[:])); ok {
		return max(int(refusal.MaxDatagramPayloadSize)-d.prefix, 0)
	}
	return 0
}

func (d *datagrams) SendDatagram(datagram []byte) {
	d.startSending.Do(func() {
		d.unsent = make(chan []byte, maxUnsent)
		go d.sendAll()
	})
	select {
	case d.unsent <- bytes.Clone(datagram):
	default:
	}
}

func (d *datagrams) sendAll() {
	for ended := d.conn.Context().Done(); ; {
		select {
		case datagram := <-d.unsent:
			_ = d.carrier.SendDatagram(datagram) // A datagram that cannot be sent counts as lost.
		case <-ended:
			return
		}
	}
}

func (d *datagrams) Lost() uint64 { return d.conn.ConnectionStats().PacketsLost }

func (d *datagrams) ReadDatagram() ([]byte, error) {
	datagram, err := d.carrier.ReceiveDatagram(d.conn.Context())
	if err != nil {
		return nil, net.ErrClosed
	}
	return datagram, nil
}
