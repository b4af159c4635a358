// Package gate limits the connections of a whole server, and those from one address.
package gate

import (
	"fmt"
	"net"
	"net/netip"
	"sync"

	"golang.org/x/time/rate"
)

// Limits are a gate's settings. All are positive.
type Limits struct {
	Connections int // at once
	PerAddress  int // at once
	// PerSecond bounds new connections, since each costs the tick a keyframe. One
	// address gets half of it, so that it cannot use up the others' share. Both may
	// come in bursts of as many as may be connected at once.
	PerSecond int
}

// Gate counts connections. It is safe for concurrent use.
type Gate struct {
	limits Limits

	mutex   sync.Mutex
	all     source
	sources map[string]*source
	sweepAt int // the size of sources at which idle ones are forgotten
}

type source struct {
	open int
	pace *rate.Limiter
}

// New returns a gate with no connections.
func New(limits Limits) *Gate {
	return &Gate{limits: limits, sources: map[string]*source{}, all: source{pace: rate.NewLimiter(rate.Limit(limits.PerSecond), limits.Connections)}}
}

// Enter counts a connection until leave is called, or says which limit it would break.
func (g *Gate) Enter(address net.Addr) (leave func(), err error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	from := g.source(origin(address))
	switch l := g.limits; {
	case from.open >= l.PerAddress:
		return nil, fmt.Errorf("your address has too many connections: the limit is %d", l.PerAddress)
	case g.all.open >= l.Connections:
		return nil, fmt.Errorf("the server has too many connections: the limit is %d", l.Connections)
	case !from.pace.Allow():
		return nil, fmt.Errorf("your address connects too often: the limit is %v a second", from.pace.Limit())
	case !g.all.pace.Allow():
		return nil, fmt.Errorf("too many clients are connecting: the limit is %d a second", l.PerSecond)
	}
	from.open++
	g.all.open++
	return func() {
		g.mutex.Lock()
		defer g.mutex.Unlock()
		from.open--
		g.all.open--
	}, nil
}

// Open returns the number of connections.
func (g *Gate) Open() int {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.all.open
}

func (g *Gate) source(key string) *source {
	if g.sources[key] == nil {
		if len(g.sources) >= g.sweepAt {
			g.sweep()
		}
		g.sources[key] = &source{pace: rate.NewLimiter(rate.Limit(g.limits.PerSecond)/2, g.limits.PerAddress)}
	}
	return g.sources[key]
}

// sweep forgets the addresses that are no different from new ones.
func (g *Gate) sweep() {
	for key, s := range g.sources {
		if s.open == 0 && s.pace.Tokens() >= float64(s.pace.Burst()) {
			delete(g.sources, key)
		}
	}
	g.sweepAt = 2*len(g.sources) + 64
}

// origin names who is behind an address. With IPv6 one subscriber has a whole /64.
func origin(address net.Addr) string {
	parsed, err := netip.ParseAddrPort(address.String())
	if err != nil {
		return address.String()
	}
	ip := parsed.Addr().Unmap().WithZone("")
	if ip.Is6() {
		return netip.PrefixFrom(ip, 64).Masked().String()
	}
	return ip.String()
}
