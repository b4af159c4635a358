package testpage

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"

	ws "github.com/coder/websocket"
	"github.com/quic-go/webtransport-go"

	"github.com/tickwire/tickwire/netsync/transport"
)

// Page imitates a web page. Its methods WebSocket and WebTransport are each a [transport.Dialer].
type Page struct {
	Origin string
	Hashes [][]byte       // WebTransport's serverCertificateHashes
	Roots  *x509.CertPool // if set, these verify the server's certificate, and WebSocket dials wss://
}

func (p Page) header() http.Header {
	if p.Origin == "" {
		return http.Header{}
	}
	return http.Header{"Origin": {p.Origin}}
}

// WebSocket dials /play on the TCP port.
func (p Page) WebSocket(ctx context.Context, url transport.URL) (transport.Conn, error) {
	scheme := "ws://"
	if p.Roots != nil {
		scheme = "wss://"
	}
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: p.Roots}, DisableKeepAlives: true}}
	//nolint:bodyclose // the library closes it
	conn, _, err := ws.Dial(ctx, scheme+url.Host+"/play", &ws.DialOptions{HTTPClient: client, HTTPHeader: p.header()})
	if err != nil {
		return nil, err
	}
	return transport.NewConn(socket{ws.NetConn(context.WithoutCancel(ctx), conn, ws.MessageBinary), conn}), nil
}

type socket struct {
	net.Conn
	under *ws.Conn
}

func (s socket) Abort() { _ = s.under.CloseNow() }

// WebTransport dials /play on the UDP port.
func (p Page) WebTransport(ctx context.Context, url transport.URL) (transport.Conn, error) {
	session, err := p.Session(ctx, "https://"+url.Host+"/play")
	if err != nil {
		return nil, err
	}
	data, err := session.OpenStream()
	if err == nil {
		_, err = data.Write([]byte{0})
	}
	s := stream{data, session}
	if err != nil {
		s.Abort()
		return nil, err
	}
	return transport.NewDatagramConn(s, datagrams{session}), nil
}

// Session starts a WebTransport session and opens no stream.
func (p Page) Session(ctx context.Context, url string) (*webtransport.Session, error) {
	config := &tls.Config{RootCAs: p.Roots}
	if len(p.Hashes) > 0 {
		config.InsecureSkipVerify, config.VerifyConnection = true, p.verifyHash
	}
	dialer := &webtransport.Transport{TLSClientConfig: config}
	defer dialer.Close()
	response, session, err := dialer.Dial(ctx, url, p.header()) //nolint:bodyclose // its body is the session
	if err != nil && response != nil {
		return nil, fmt.Errorf("status %d: %w", response.StatusCode, err)
	}
	return session, err
}

func (p Page) verifyHash(state tls.ConnectionState) error {
	hash := sha256.Sum256(state.PeerCertificates[0].Raw)
	if !slices.ContainsFunc(p.Hashes, func(known []byte) bool { return bytes.Equal(known, hash[:]) }) {
		return errors.New("the server's certificate has none of the hashes")
	}
	return nil
}

type stream struct {
	*webtransport.Stream
	session *webtransport.Session
}

func (s stream) Read(p []byte) (int, error) {
	n, err := s.Stream.Read(p)
	if errors.Is(err, io.EOF) {
		s.Abort() // the server's Close is waiting to hear that everything arrived
	}
	return n, err
}

func (s stream) Close() error {
	defer s.Abort()
	waiting, cancel := context.WithTimeout(s.session.Context(), transport.CloseTimeout)
	defer cancel()
	err := s.Stream.Close()
	<-waiting.Done()
	return err
}

func (s stream) Abort() { _ = s.session.CloseWithError(0, "") }

func (s stream) RemoteAddr() net.Addr { return s.session.RemoteAddr() }

// datagrams are as Chromium's: they have a fixed limit, and no count of losses.
type datagrams struct{ session *webtransport.Session }

func (d datagrams) MaxDatagram() int { return 1024 }
func (d datagrams) Lost() uint64     { return 0 }

func (d datagrams) SendDatagram(datagram []byte) { _ = d.session.SendDatagram(datagram) }

func (d datagrams) ReadDatagram() ([]byte, error) {
	datagram, err := d.session.ReceiveDatagram(d.session.Context())
	if err != nil {
		return nil, net.ErrClosed
	}
	return datagram, nil
}
