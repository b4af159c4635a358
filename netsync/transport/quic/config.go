package quic

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/quic-go/quic-go/http3"
)

// Config says how a server proves who it is. With the zero value it makes a new
// key, and so has a new pin at each start.
type Config struct {
	// Identity is the server's own key in PEM form, as [NewIdentity] makes it.
	// The same key gives the same pin after a restart.
	Identity []byte
	// CertFile and KeyFile name a PEM certificate chain and its key, which are
	// used instead of an own key. Join URLs then have no pin.
	CertFile, KeyFile string
	// CheckBrowser, if set, lets browsers connect by WebTransport. It is given each one's
	// request, and should refuse an Origin that it does not know.
	CheckBrowser func(*http.Request) error
}

// serverTLS returns no identity if the certificate comes from files.
func (c Config) serverTLS() (*tls.Config, *identity, error) {
	config := &tls.Config{NextProtos: []string{alpn}}
	if c.CheckBrowser != nil {
		config.NextProtos = append(config.NextProtos, http3.NextProtoH3)
	}
	if c.CertFile != "" || c.KeyFile != "" {
		certificate, err := loadCertificate(c.CertFile, c.KeyFile)
		if err != nil {
			return nil, nil, err
		}
		config.Certificates = []tls.Certificate{certificate}
		return config, nil, nil
	}
	self, err := newIdentity(c.Identity)
	if err != nil {
		return nil, nil, err
	}
	config.GetCertificate = func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		return self.certificate(time.Now())
	}
	return config, self, nil
}

func loadCertificate(certFile, keyFile string) (tls.Certificate, error) {
	if certFile == "" || keyFile == "" {
		return tls.Certificate{}, errors.New("a certificate file and a key file go together, and only one was given")
	}
	certPEM, err := os.ReadFile(certFile)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("certificate: %w", err)
	}
	keyPEM, err := os.ReadFile(keyFile)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("certificate's key: %w", err)
	}
	certificate, err := tls.X509KeyPair(trimBOM(certPEM), trimBOM(keyPEM))
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("certificate %s with key %s: %w", certFile, keyFile, err)
	}
	if leaf := certificate.Leaf; leaf != nil && time.Now().After(leaf.NotAfter) {
		return tls.Certificate{}, fmt.Errorf("certificate %s expired on %s", certFile, leaf.NotAfter.Format(time.DateOnly))
	}
	return certificate, nil
}

// trimBOM drops the byte-order mark that would hide a PEM text's first block.
func trimBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\uFEFF")) }
