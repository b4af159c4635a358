package quic

import (
	"context"
	"net"
	"net/netip"
	"sync"

	quicgo "github.com/quic-go/quic-go"

	"github.com/tickwire/tickwire/netsync/transport"
)

// DialMany is for Tickwire's own packages. It is [DialOver] for a load test: on a perfect link, connections to the
// same server share sockets, so that one system call reads the packets of several.
func DialMany(link transport.Link) transport.Dialer {
	if !link.IsPerfect() {
		return DialOver(link)
	}
	pool := newEndpointPool()
	return func(ctx context.Context, url transport.URL) (transport.Conn, error) {
		return dialer{url: url, pool: pool}.dial(ctx)
	}
}

// An endpointPool fills one endpoint after another with connections.
type endpointPool struct {
	mutex  sync.Mutex
	newest map[netip.AddrPort]*sharedEndpoint // by server
}

func newEndpointPool() *endpointPool {
	return &endpointPool{newest: map[netip.AddrPort]*sharedEndpoint{}}
}

type sharedEndpoint struct {
	*quicgo.Transport
	users, capacity int
}

// take returns an endpoint with room for one more connection. The endpoint is closed when its last user releases it.
func (p *endpointPool) take(server *net.UDPAddr) (endpoint *quicgo.Transport, release func(), err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	e := p.newest[server.AddrPort()]
	if e == nil || e.users == 0 || e.users == e.capacity {
		socket, err := socketFor(server)
		if err == nil {
			socket, err = forManyConnections(socket)
		}
		if err != nil {
			return nil, nil, err
		}
		e = &sharedEndpoint{Transport: newEndpoint(socket), capacity: connectionsFor(socket)}
		p.newest[server.AddrPort()] = e
	}
	e.users++
	return e.Transport, func() { p.release(e) }, nil
}

func (p *endpointPool) release(e *sharedEndpoint) {
	p.mutex.Lock()
	e.users--
	isLast := e.users == 0
	p.mutex.Unlock()
	if isLast {
		closeEndpoint(e.Transport)
	}
}
