package server

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"net"

	"github.com/tickwire/tickwire/internal/server/origins"
	"github.com/tickwire/tickwire/internal/server/serverconfig"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
	"github.com/tickwire/tickwire/netsync/transport/websocket"
)

const (
	// portAttempts is how often a free UDP port is picked in the hope that it is free for TCP too.
	portAttempts       = 20
	maxHTTPConnections = 256
)

// Listeners holds the UDP and TCP sides of a server's port, and knows the URLs that lead to them.
type Listeners struct {
	players    transport.Listener
	webSockets *websocket.Listener // gets its connections from the route /play
	advertised string              // the address of a node in a cluster, and otherwise ""

	// The remaining fields are nil if the server was given Config.Listener.
	udp         *quic.Listener         // the same as players
	http        net.Listener           // httpLimit, inside TLS if there is a certificate
	httpLimit   *limitedListener       // the TCP listener
	certificate *quic.CertificateFiles // nil if the server makes its own certificate
}

func (l *Listeners) open(config serverconfig.Config, identity []byte, policy *origins.Policy) error {
	if l.webSockets = websocket.NewListener(); l.players != nil {
		return nil
	}
	if link := config.Link; !link.IsPerfect() {
		l.webSockets.Line = transport.NewLine(link)
		config.Logger.Warn("players connect across a simulated link", "lag", link.Lag, "jitter", link.Jitter, "loss", fmt.Sprintf("%.6g%%", link.Loss*100))
	}
	udp, tcp, err := listen(config.Listen, quic.Config{
		Identity: identity, CertFile: config.CertFile, KeyFile: config.KeyFile, CheckBrowser: policy.CheckPublic, Link: config.Link,
	})
	if err != nil {
		return err
	}
	l.players, l.udp, l.certificate = udp, udp, udp.CertificateFiles()
	l.httpLimit = newLimitedListener(tcp, maxHTTPConnections)
	if l.http = l.httpLimit; l.certificate != nil {
		l.http = tls.NewListener(l.httpLimit, &tls.Config{GetCertificate: l.certificate.Get})
		policy.SetCertificate(l.certificate.Current().Leaf)
	}
	return nil
}

// listen opens the same port for UDP and for TCP.
func listen(address string, config quic.Config) (*quic.Listener, net.Listener, error) {
	_, port, _ := net.SplitHostPort(address)
	for attempt := 1; ; attempt++ {
		udp, err := quic.Listen(address, config)
		if err != nil {
			return nil, nil, err
		}
		tcp, err := net.Listen("tcp", udp.Addr().String())
		if err == nil {
			return udp, tcp, nil
		}
		udp.Close()
		if port != "0" && port != "" || attempt == portAttempts {
			return nil, nil, fmt.Errorf("cannot listen on %q: %w", address, err)
		}
	}
}

func (l *Listeners) close() {
	if l.players != nil {
		l.players.Close()
	}
	if l.http != nil {
		l.http.Close()
	}
}

// JoinURL returns the URL at which clients join the room "main".
func (l *Listeners) JoinURL() string {
	url := transport.URL{Host: cmp.Or(l.advertised, dialable(l.players.Addr())), Room: transport.DefaultRoom}
	if pinned, has := l.players.(interface{ Pin() string }); has {
		url.Pin = pinned.Pin()
	}
	return url.String()
}

// PageURL returns the link to the game's page, or "" if the server has no TCP port of its own.
func (l *Listeners) PageURL() string {
	if l.http == nil {
		return ""
	}
	return l.httpURL(cmp.Or(l.advertised, dialable(l.http.Addr()))) + "/"
}

func (l *Listeners) routesURL() string { return l.httpURL(dialable(l.http.Addr())) }

func (l *Listeners) httpURL(host string) string {
	if l.certificate != nil {
		return "https://" + host
	}
	return "http://" + host
}

// dialable replaces a host that means "every address" with the loopback address.
func dialable(address net.Addr) string {
	if host, port, err := net.SplitHostPort(address.String()); err == nil && net.ParseIP(host).IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return address.String()
}
