package testnet

import (
	"context"
	"net"
	"sync/atomic"

	"github.com/quic-go/quic-go/testutils/simnet"

	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

// Network joins one server to its clients.
type Network struct {
	seed   uint64
	nodes  simnet.PerfectRouter
	server *simnet.SimConn
	lines  [256]atomic.Pointer[Line] // by the last byte of the client's address
	hosts  byte
}

// Line is one client's path to the server.
type Line struct {
	*transport.Line
	network *Network
	host    byte
	ports   atomic.Int32
}

// New returns a network without clients.
func New(seed uint64) *Network {
	n := &Network{seed: seed}
	n.server = simnet.NewBlockingSimConn(address(0, 4433), router{n})
	return n
}

// Listen starts the server's end. Call it once.
func (n *Network) Listen() (*quic.Listener, error) { return quic.ListenOn(n.server, quic.Config{}) }

// NewLine adds a client's computer, and returns its line to the server. A network has at most 255 lines.
func (n *Network) NewLine(link transport.Link) *Line {
	if n.hosts++; n.hosts == 0 {
		panic("testnet: too many lines")
	}
	link.Seed += n.seed<<8 + uint64(n.hosts)
	l := &Line{Line: transport.NewLine(link), network: n, host: n.hosts}
	n.lines[l.host].Store(l)
	return l
}

// Dial is a transport.Dialer. Each connection comes from a new port.
func (l *Line) Dial(ctx context.Context, url transport.URL) (transport.Conn, error) {
	from := address(l.host, int(l.ports.Add(1)))
	return quic.DialOn(ctx, simnet.NewBlockingSimConn(from, router{l.network}), url)
}

// address returns a host's address in 192.0.2.0/24, a range that is reserved for documentation.
func address(host byte, port int) *net.UDPAddr {
	return &net.UDPAddr{IP: net.IPv4(192, 0, 2, host), Port: port}
}

// router hands each packet to the line of the client that it is from or for.
type router struct{ *Network }

func (r router) AddNode(addr net.Addr, node simnet.PacketReceiver) { r.nodes.AddNode(addr, node) }

func (r router) SendPacket(packet simnet.Packet) error {
	way, client := transport.Up, packet.From
	if packet.From == r.server.LocalAddr() {
		way, client = transport.Down, packet.To
	}
	r.lines[client.(*net.UDPAddr).IP.To4()[3]].Load().Carry(way, len(packet.Data), func() {
		_ = r.nodes.SendPacket(packet) // As with UDP, a packet to a wrong address is lost silently.
	})
	return nil
}
