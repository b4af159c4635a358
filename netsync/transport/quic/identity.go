package quic

import (
	"crypto/ecdsa"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base32"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

const (
	// A pin is the first pinBytes bytes of the key's SHA-256 hash: 128 bits, written as 26 characters.
	pinBytes = 16
	// Browsers take a self-signed certificate only if it lasts at most 14 days.
	leafLifetime = 13 * 24 * time.Hour
	// leafBackdating allows for a browser whose clock is behind.
	leafBackdating = 24 * time.Hour
)

var errWrongPin = errors.New("its key does not match the URL's pin")

// identity is a self-signed server's long-lived key. The key signs short-lived
// leaf certificates, so the pin stays the same when they are renewed.
type identity struct {
	key *ecdsa.PrivateKey
	pin string

	mu            sync.Mutex
	current, next *tls.Certificate
}

// newIdentity uses the key in keyPEM, or a new key if keyPEM is nil.
func newIdentity(keyPEM []byte) (*identity, error) {
	key, err := identityKey(keyPEM)
	if err != nil {
		return nil, fmt.Errorf("server identity: %w", err)
	}
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	if err != nil {
		return nil, err
	}
	return &identity{key: key, pin: pinOf(public)}, nil
}

// pinOf returns a key's pin. A pin has only letters and digits, so that terminals and chats take all
// of it as part of a link.
func pinOf(publicKeyInfo []byte) string {
	hash := sha256.Sum256(publicKeyInfo)
	return strings.ToLower(base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString(hash[:pinBytes]))
}

// certificate returns a chain that is valid at now.
func (id *identity) certificate(now time.Time) (*tls.Certificate, error) {
	id.mu.Lock()
	defer id.mu.Unlock()
	if err := id.renew(now); err != nil {
		return nil, err
	}
	return id.current, nil
}

// hashes returns the SHA-256 of the leaf in use at now, and of the one that will follow it.
func (id *identity) hashes(now time.Time) ([][]byte, error) {
	id.mu.Lock()
	defer id.mu.Unlock()
	if err := id.renew(now); err != nil {
		return nil, err
	}
	current, next := sha256.Sum256(id.current.Leaf.Raw), sha256.Sum256(id.next.Leaf.Raw)
	return [][]byte{current[:], next[:]}, nil
}

// renew replaces the leaf certificate halfway through its lifetime. The next leaf is made ahead of time, so that
// a browser can be given its hash before it is in use.
func (id *identity) renew(now time.Time) (err error) {
	if isFresh(id.current, now) {
		return nil
	}
	current := id.next
	if !isFresh(current, now) {
		if current, err = id.issue(now.Add(-leafBackdating)); err != nil {
			return fmt.Errorf("renewing the server's certificate: %w", err)
		}
	}
	next, err := id.issue(current.Leaf.NotBefore.Add(leafLifetime/2 - leafBackdating))
	if err != nil {
		return fmt.Errorf("preparing the server's next certificate: %w", err)
	}
	id.current, id.next = current, next
	return nil
}

func isFresh(chain *tls.Certificate, now time.Time) bool {
	return chain != nil && !now.Before(chain.Leaf.NotBefore) && now.Sub(chain.Leaf.NotBefore) < leafLifetime/2
}

// issue makes a new leaf, followed by a certificate that shows the pinned key.
func (id *identity) issue(from time.Time) (*tls.Certificate, error) {
	root := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "Tickwire identity " + id.pin},
		NotBefore: from, NotAfter: from.Add(leafLifetime),
		KeyUsage: x509.KeyUsageCertSign,
		IsCA:     true, BasicConstraintsValid: true,
	}
	rootDER, err := x509.CreateCertificate(rand.Reader, root, root, id.key.Public(), id.key)
	if err != nil {
		return nil, err
	}
	key, err := newKey()
	if err != nil {
		return nil, err
	}
	leafDER, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject:   pkix.Name{CommonName: "Tickwire server"},
		NotBefore: root.NotBefore, NotAfter: root.NotAfter,
		DNSNames:    []string{"localhost"},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, root, key.Public(), id.key)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(leafDER)
	if err != nil {
		return nil, err
	}
	return &tls.Certificate{Certificate: [][]byte{leafDER, rootDER}, PrivateKey: key, Leaf: leaf}, nil
}

// verifyPin checks that the pinned key signed the leaf; TLS checks that the server holds the leaf's key.
// Validity dates are ignored, so that a wrong clock cannot lock a player out. That costs little security,
// because the leaf's key and the pinned key are held by the same process.
func verifyPin(chain []*x509.Certificate, pin string) error {
	if len(chain) != 2 {
		return errWrongPin
	}
	leaf, root := chain[0], chain[1]
	if !strings.EqualFold(pinOf(root.RawSubjectPublicKeyInfo), pin) || leaf.CheckSignatureFrom(root) != nil {
		return errWrongPin
	}
	return nil
}
