package transport

// Datagrams are small messages that travel beside a [Stream]. Each arrives whole or not at all, in any order, and
// is never sent again. One reader may run at once, and any goroutine may call the other methods.
type Datagrams interface {
	// MaxDatagram returns the size of the largest datagram that the path carries now. It can change during a
	// connection, and is usually between 1,100 and 1,450 bytes.
	MaxDatagram() int
	// SendDatagram sends a datagram and does not keep it. It never blocks. A datagram is lost without a word if it
	// is too large, if too many are waiting to leave, or if the connection has ended.
	SendDatagram(datagram []byte)
	// ReadDatagram waits for the next datagram, which the caller may keep. It fails with [net.ErrClosed] once the
	// connection has ended at either side; ReadFrame tells why. Datagrams are lost while too many wait to be read.
	ReadDatagram() ([]byte, error)
	// Lost returns how many of the packets that this end has sent are known to be lost, the stream's included. It
	// is 0 where the transport cannot tell, as in a browser. It falls if a packet turns out to have been only late.
	Lost() uint64
}

// DatagramConn is a [Conn] that also carries datagrams. A connection in memory is one, and so is one over QUIC or
// WebTransport if the peer takes datagrams. A WebSocket is not.
type DatagramConn interface {
	Conn
	Datagrams
}

// NewDatagramConn is [NewConn] for a transport that has datagrams.
func NewDatagramConn(stream Stream, datagrams Datagrams) DatagramConn {
	return datagramConn{newFramedConn(stream), datagrams}
}

type datagramConn struct {
	*framedConn
	Datagrams
}
