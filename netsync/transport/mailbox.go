package transport

import (
	"bytes"
	"net"

	"github.com/tickwire/tickwire/internal/parallel/wait"
)

const (
	// packetSize is what one packet holds in memory: a datagram, or a piece of a stream on a [Line].
	packetSize = 1200
	// mailboxCapacity is how many datagrams may wait to be read, as in quic-go.
	mailboxCapacity = 128
)

// A mailbox is one end's [Datagrams] in memory.
type mailbox struct {
	inbox chan []byte
	ended <-chan struct{}
	// post takes a datagram to the other end's receive.
	post func(datagram []byte)
	// lane carries what this end sends. It is nil without a simulated line.
	lane *lane
}

func newMailbox(end *pipeEnd) *mailbox {
	return &mailbox{inbox: make(chan []byte, mailboxCapacity), ended: end.ended}
}

func (m *mailbox) MaxDatagram() int { return packetSize }

func (m *mailbox) SendDatagram(datagram []byte) {
	if len(datagram) <= packetSize && !wait.IsClosed(m.ended) {
		m.post(bytes.Clone(datagram))
	}
}

func (m *mailbox) Lost() uint64 {
	if m.lane == nil {
		return 0
	}
	return m.lane.lost.Load()
}

func (m *mailbox) receive(datagram []byte) {
	select {
	case m.inbox <- datagram:
	default:
	}
}

func (m *mailbox) ReadDatagram() ([]byte, error) {
	if wait.IsClosed(m.ended) {
		return nil, net.ErrClosed
	}
	select {
	case datagram := <-m.inbox:
		return datagram, nil
	case <-m.ended:
		return nil, net.ErrClosed
	}
}
