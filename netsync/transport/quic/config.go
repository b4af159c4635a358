package quic

import (
	"crypto/tls"
	"net/http"
	"time"

	"github.com/quic-go/quic-go/http3"

	"github.com/tickwire/tickwire/netsync/transport"
)

// Config says how a server proves who it is. With the zero value it makes a new
// key, and so has a new pin at each start.
type Config struct {
	// Identity is the server's own key in PEM form, as [NewIdentity] makes it.
	// The same key gives the same pin after a restart.
	Identity []byte
	// CertFile and KeyFile name a PEM certificate chain and its key, which are used instead of Identity. Join
	// URLs then have no pin.
	CertFile, KeyFile string
	// CheckBrowser, if set, lets browsers connect by WebTransport. It is given each browser's
	// request, and should refuse an Origin that it does not know.
	CheckBrowser func(*http.Request) error
	// Link puts the server behind a simulated link, which delays and loses its UDP packets.
	Link transport.Link
}

// A proof is how a server shows who it is. Exactly one of its fields is set.
type proof struct {
	self  *identity
	files *CertificateFiles
}

func (c Config) proof() (p proof, err error) {
	if c.CertFile == "" && c.KeyFile == "" {
		p.self, err = newIdentity(c.Identity)
		return p, err
	}
	p.files = &CertificateFiles{certFile: c.CertFile, keyFile: c.KeyFile}
	return p, p.files.Reload()
}

func (p proof) certificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	if p.files != nil {
		return p.files.Get(hello)
	}
	return p.self.certificate(time.Now())
}

func (c Config) serverTLS(p proof) *tls.Config {
	config := &tls.Config{NextProtos: []string{alpn}, GetCertificate: p.certificate}
	if c.CheckBrowser != nil {
		config.NextProtos = append(config.NextProtos, http3.NextProtoH3)
	}
	return config
}
