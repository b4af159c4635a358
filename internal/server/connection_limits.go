package server

import (
	"fmt"
	"net"
	"net/netip"
	"sync"

	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/internal/server/serverconfig"
)

// A connectionLimiter limits the connections of the whole server, and those from one address. It
// also limits the rate of new connections, since each costs the tick a keyframe. One address gets
// half of that rate, so that it cannot use up the others' share. A burst may have as many
// connections as may be open at once. A connectionLimiter is safe for concurrent use.
type connectionLimiter struct {
	config serverconfig.Config

	mutex   sync.Mutex
	all     source
	sources map[string]*source
	sweepAt int // the size of sources at which idle sources are forgotten
}

// A source counts the connections from one address, or from all addresses.
type source struct {
	open int
	rate *rate.Limiter
}

func newConnectionLimiter(c serverconfig.Config) *connectionLimiter {
	all := source{rate: rate.NewLimiter(rate.Limit(c.MaxConnectsPerSecond), c.MaxConnections)}
	return &connectionLimiter{config: c, sources: map[string]*source{}, all: all}
}

// admit counts a connection until leave is called, or says which limit it would break.
func (l *connectionLimiter) admit(address net.Addr) (leave func(), err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	from := l.source(sourceKey(address))
	switch c := &l.config; {
	case from.open >= c.MaxConnectionsPerAddress:
		return nil, fmt.Errorf("your address has too many connections: the limit is %d", c.MaxConnectionsPerAddress)
	case l.all.open >= c.MaxConnections:
		return nil, fmt.Errorf("the server has too many connections: the limit is %d", c.MaxConnections)
	case !from.rate.Allow():
		return nil, fmt.Errorf("your address connects too often: the limit is %v a second", from.rate.Limit())
	case !l.all.rate.Allow():
		return nil, fmt.Errorf("too many clients are connecting: the limit is %d a second", c.MaxConnectsPerSecond)
	}
	from.open++
	l.all.open++
	return func() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		from.open--
		l.all.open--
	}, nil
}

// count returns the number of open connections.
func (l *connectionLimiter) count() int {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.all.open
}

func (l *connectionLimiter) source(key string) *source {
	if l.sources[key] == nil {
		if len(l.sources) >= l.sweepAt {
			l.sweep()
		}
		l.sources[key] = &source{rate: rate.NewLimiter(rate.Limit(l.config.MaxConnectsPerSecond)/2, l.config.MaxConnectionsPerAddress)}
	}
	return l.sources[key]
}

// sweep forgets the addresses that have no connection and have not connected lately.
func (l *connectionLimiter) sweep() {
	for key, s := range l.sources {
		if s.open == 0 && s.rate.Tokens() >= float64(s.rate.Burst()) {
			delete(l.sources, key)
		}
	}
	l.sweepAt = 2*len(l.sources) + 64
}

// sourceKey identifies the subscriber behind an address. With IPv6 one subscriber has a whole /64.
func sourceKey(address net.Addr) string {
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
