package quic

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"time"
)

// Config says how a server proves who it is. With the zero value it makes a new
// key, and so has a new pin at each start.
type Config struct {
	// IdentityFile keeps the server's own key, so that its pin outlasts a
	// restart. The file is created if it is missing.
	IdentityFile string
	// CertFile and KeyFile name a PEM certificate chain and its key, which are
	// used instead of an own key. Join URLs then have no pin.
	CertFile, KeyFile string
}

func (c Config) serverTLS() (config *tls.Config, pin string, err error) {
	config = &tls.Config{NextProtos: []string{alpn}}
	if c.CertFile != "" || c.KeyFile != "" {
		certificate, err := loadCertificate(c.CertFile, c.KeyFile)
		if err != nil {
			return nil, "", err
		}
		config.Certificates = []tls.Certificate{certificate}
		return config, "", nil
	}
	self, err := newIdentity(c.IdentityFile)
	if err != nil {
		return nil, "", err
	}
	config.GetCertificate = func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		return self.certificate(time.Now())
	}
	return config, self.pin, nil
}

func loadCertificate(certFile, keyFile string) (tls.Certificate, error) {
	if certFile == "" || keyFile == "" {
		return tls.Certificate{}, errors.New("a certificate file and a key file go together, and only one was given")
	}
	certPEM, err := readPEM(certFile)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("certificate: %w", err)
	}
	keyPEM, err := readPEM(keyFile)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("certificate's key: %w", err)
	}
	certificate, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("certificate %s with key %s: %w", certFile, keyFile, err)
	}
	if leaf := certificate.Leaf; leaf != nil && time.Now().After(leaf.NotAfter) {
		return tls.Certificate{}, fmt.Errorf("certificate %s expired on %s", certFile, leaf.NotAfter.Format(time.DateOnly))
	}
	return certificate, nil
}

// readPEM drops the byte-order mark that would hide a file's first block.
func readPEM(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	return bytes.TrimPrefix(text, []byte("\uFEFF")), err
}
