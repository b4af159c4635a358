package quic

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"

	"github.com/tickwire/tickwire/internal/gamefiles/textfile"
)

// NewIdentity makes a private key for [Config.Identity]. Keep it secret: whoever has
// it can pose as the server.
func NewIdentity() ([]byte, error) {
	key, err := newKey()
	if err != nil {
		return nil, err
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, err
	}
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}), nil
}

func newKey() (*ecdsa.PrivateKey, error) { return ecdsa.GenerateKey(elliptic.P256(), rand.Reader) }

// identityKey parses a PEM key, or makes a new key if text is nil. Text that is empty but not nil is an error:
// the key has been lost, and a new key would invalidate every join URL that was given out.
func identityKey(text []byte) (*ecdsa.PrivateKey, error) {
	if text == nil {
		return newKey()
	}
	if block, _ := pem.Decode([]byte(textfile.Normalize(text))); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes) // nil on error
		if key, ok := parsed.(*ecdsa.PrivateKey); ok && key.Curve == elliptic.P256() {
			return key, nil
		}
	}
	return nil, errors.New("not an ECDSA P-256 key in PKCS #8 PEM form")
}
