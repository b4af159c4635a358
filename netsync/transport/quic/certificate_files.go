package quic

import (
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/gamefiles/textfile"
)

// CertificateFiles is a certificate from files, which can be read again while it is in use.
// It is safe for concurrent use.
type CertificateFiles struct {
	certFile, keyFile string
	current           atomic.Pointer[tls.Certificate]
}

// Reload reads the files, for the handshakes that follow. If it fails, the certificate stays as it was.
func (f *CertificateFiles) Reload() error {
	certificate, err := loadCertificate(f.certFile, f.keyFile)
	if err == nil {
		f.current.Store(&certificate)
	}
	return err
}

// Current returns the certificate that was last read.
func (f *CertificateFiles) Current() *tls.Certificate { return f.current.Load() }

// Get is Current in the form of [tls.Config.GetCertificate].
func (f *CertificateFiles) Get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	return f.Current(), nil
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
	certificate, err := tls.X509KeyPair([]byte(textfile.Normalize(certPEM)), []byte(textfile.Normalize(keyPEM)))
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("certificate %s with key %s: %w", certFile, keyFile, err)
	}
	if leaf := certificate.Leaf; leaf != nil && time.Now().After(leaf.NotAfter) {
		return tls.Certificate{}, fmt.Errorf("certificate %s expired on %s", certFile, leaf.NotAfter.Format(time.DateOnly))
	}
	return certificate, nil
}
