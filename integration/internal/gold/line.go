package gold

import (
	"context"
	"math/rand/v2"
	"sync/atomic"

	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

// A roster has the URLs of the servers that are alive.
type roster struct {
	urls atomic.Pointer[[]transport.URL]
}

// pick returns the server with this address, or else any server.
func (r *roster) pick(address string) transport.URL {
	urls := *r.urls.Load()
	for _, url := range urls {
		if url.Host == address {
			return url
		}
	}
	return urls[rand.N(len(urls))]
}

// A line is a bot's way to the servers. It spares the bot the waits for a dead server, so that rounds are short, and
// it lets a server come back on another port.
type line struct {
	servers *roster
	latest  atomic.Pointer[attempt]
}

// An attempt is a connection, or a dial that is under way.
type attempt struct {
	address string
	abort   func()
}

func (l *line) dial(ctx context.Context, url transport.URL) (transport.Conn, error) {
	url.Host = l.servers.pick(url.Host).Host
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	l.latest.Store(&attempt{url.Host, cancel})
	conn, err := quic.Dial(ctx, url)
	if err == nil {
		l.latest.Store(&attempt{url.Host, conn.Abort})
	}
	return conn, err
}

// cut breaks the connection without a word to the server.
func (l *line) cut() {
	if a := l.latest.Load(); a != nil {
		a.abort()
	}
}

func (l *line) cutIfDead() {
	if a := l.latest.Load(); a != nil && l.servers.pick(a.address).Host != a.address {
		a.abort()
	}
}
