package quic

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	quicgo "github.com/quic-go/quic-go"

	"github.com/tickwire/tickwire/netsync/transport"
)

// Dial is the [transport.Dialer] for QUIC. Each connection has its own socket.
func Dial(ctx context.Context, url transport.URL) (transport.Conn, error) {
	return dialer{url: url}.dial(ctx)
}

// DialOver returns [Dial] across a simulated link, which delays and loses real UDP packets. Each connection has a
// line of its own.
func DialOver(link transport.Link) transport.Dialer {
	var dials atomic.Uint64
	return func(ctx context.Context, url transport.URL) (transport.Conn, error) {
		if err := link.Check(); err != nil {
			return nil, err
		}
		own := link
		own.Seed += dials.Add(1) // Otherwise all the connections would lose the same packets.
		return dialer{url: url, link: own}.dial(ctx)
	}
}

// DialOn is [Dial] from a given socket, such as one of a simulated network. It
// takes the socket over, and closes it when the attempt or the connection ends.
func DialOn(ctx context.Context, socket net.PacketConn, url transport.URL) (transport.Conn, error) {
	return dialer{url: url, socket: socket}.dial(ctx)
}

type dialer struct {
	url    transport.URL
	socket net.PacketConn // if nil, the dialer opens a socket
	link   transport.Link
	roots  *x509.CertPool // if nil, the system's roots are used
}

func (d dialer) dial(ctx context.Context) (transport.Conn, error) {
	host, addr, err := resolve(ctx, d.url.Host)
	if err == nil && d.socket == nil {
		d.socket, err = socketFor(addr)
	}
	if err != nil {
		if d.socket != nil {
			d.socket.Close()
		}
		return nil, d.explain(err)
	}
	endpoint := newEndpoint(behind(d.link, d.socket))
	conn, data, err := connect(ctx, endpoint, addr, d.clientTLS(host))
	if err != nil {
		closeEndpoint(endpoint)
		return nil, d.explain(err)
	}
	return newConn(conn, nativeChannels(conn, data), func() { closeEndpoint(endpoint) }), nil
}

func connect(ctx context.Context, endpoint *quicgo.Transport, addr net.Addr, config *tls.Config) (*quicgo.Conn, *quicgo.Stream, error) {
	conn, err := endpoint.Dial(ctx, addr, config, clientSettings())
	if err != nil {
		return nil, nil, err
	}
	data, err := conn.OpenStream()
	if err == nil {
		_, err = data.Write([]byte{opener})
	}
	if err != nil {
		hangUp(conn, codeAborted)
		return nil, nil, err
	}
	return conn, data, nil
}

// resolve looks up a host:port. It prefers IPv4, as a server that listens on a host name does, because UDP has
// no quick way to find out that the wrong address family was chosen.
func resolve(ctx context.Context, hostPort string) (string, *net.UDPAddr, error) {
	host, portText, err := net.SplitHostPort(hostPort)
	if err != nil {
		return "", nil, err
	}
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return "", nil, fmt.Errorf("the port %q must be from 1 to 65535", portText)
	}
	ip, err := lookUp(ctx, host)
	if err != nil {
		return "", nil, err
	}
	// Use the 16-byte form that net.ParseIP returns, because simulated networks compare addresses byte for byte.
	return host, &net.UDPAddr{IP: net.IP(ip.AsSlice()).To16(), Port: int(port), Zone: ip.Zone()}, nil
}

func lookUp(ctx context.Context, host string) (netip.Addr, error) {
	ip, err := netip.ParseAddr(host)
	if strings.EqualFold(host, "localhost") || ip.IsUnspecified() {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1}), nil
	}
	if err == nil {
		return ip, nil
	}
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return netip.Addr{}, err
	}
	return ips[max(0, slices.IndexFunc(ips, func(ip netip.Addr) bool { return ip.Unmap().Is4() }))], nil
}

// socketFor opens a socket for reaching a server. For a local server it binds only the loopback
// interface.
func socketFor(server *net.UDPAddr) (net.PacketConn, error) {
	switch {
	case !server.IP.IsLoopback():
		return net.ListenPacket("udp", ":0")
	case server.IP.To4() != nil:
		return net.ListenPacket("udp", "127.0.0.1:0")
	}
	return net.ListenPacket("udp", "[::1]:0")
}

func (d dialer) clientTLS(host string) *tls.Config {
	config := &tls.Config{ServerName: host, NextProtos: []string{alpn}, RootCAs: d.roots}
	if d.url.Pin != "" {
		config.InsecureSkipVerify = true // The pin takes the place of names and authorities.
		config.VerifyConnection = func(state tls.ConnectionState) error {
			return verifyPin(state.PeerCertificates, d.url.Pin)
		}
	}
	return config
}

// explain rewords the error of a failed attempt for the person who typed the URL.
func (d dialer) explain(err error) error {
	_, silent := errors.AsType[*quicgo.IdleTimeoutError](err)
	refusal, refused := errors.AsType[*quicgo.TransportError](err)
	certificate, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, errWrongPin):
		err = fmt.Errorf("%w: %w; copy the join URL that it printed at its latest start", transport.ErrUntrusted, errWrongPin)
	case unverified:
		err = fmt.Errorf("%w: %w; a self-signed server needs the #PIN of its join URL", transport.ErrUntrusted, certificate.Err)
	case silent || errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("no answer; check that the server is running and that UDP reaches its port (%w)", err)
	case refused && refusal.ErrorCode == quicgo.ConnectionRefused:
		err = errors.New("the server is busy or shutting down")
	}
	return fmt.Errorf("cannot connect to %s: %w", d.url.Host, err)
}
