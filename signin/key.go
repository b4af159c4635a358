package signin

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/internal/textfile"
)

const minSecretBytes = 32

// parseKey returns the key to verify with, and the algorithms that suit it.
func parseKey(content []byte) (key any, methods []string, err error) {
	text, err := textfile.Decode("key", content)
	if err != nil {
		return nil, nil, errors.New("it is not text; give a public key in PEM, or a secret such as the output of `openssl rand -hex 32`")
	}
	text = strings.TrimSpace(text)
	if strings.Contains(text, "-----BEGIN") {
		// An environment variable often has \n where the line breaks were.
		return parsePEM([]byte(strings.ReplaceAll(text, `\n`, "\n")))
	}
	switch {
	case looksPublic(text):
		return nil, nil, errors.New("it looks like a public key that is not in PEM; convert it, since as a shared secret anyone could sign with it")
	case len(text) < minSecretBytes:
		return nil, nil, fmt.Errorf("a shared secret needs at least %d bytes, and this has %d", minSecretBytes, len(text))
	}
	return []byte(text), []string{"HS256", "HS384", "HS512"}, nil
}

// looksPublic recognises JSON Web Keys, SSH keys, and PEM without its first and last lines.
func looksPublic(text string) bool {
	if strings.Contains(text, `"kty"`) || strings.HasPrefix(text, "ssh-") || strings.HasPrefix(text, "ecdsa-") {
		return true
	}
	der, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return false
	}
	_, err = parsePublicKey(der)
	return err == nil
}

func parsePEM(text []byte) (key any, methods []string, err error) {
	block, rest := pem.Decode(text)
	switch {
	case block == nil:
		return nil, nil, errors.New("its PEM is damaged")
	case bytes.Contains(text, []byte("PRIVATE KEY-----")):
		return nil, nil, errors.New("it is a private key; give the server only the public one")
	case block.Type != "CERTIFICATE" && bytes.Contains(rest, []byte("-----BEGIN")):
		return nil, nil, errors.New("it holds several keys; give one")
	}
	if key, err = parsePublicKey(block.Bytes); err != nil {
		return nil, nil, fmt.Errorf("its %.40q block is not a public key or a certificate", block.Type)
	}
	switch key.(type) {
	case *rsa.PublicKey:
		return key, []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512"}, nil
	case *ecdsa.PublicKey:
		return key, []string{"ES256", "ES384", "ES512"}, nil
	case ed25519.PublicKey:
		return key, []string{"EdDSA"}, nil
	}
	return nil, nil, fmt.Errorf("it is a %T; use RSA, ECDSA or Ed25519", key)
}

func parsePublicKey(der []byte) (any, error) {
	if certificate, err := x509.ParseCertificate(der); err == nil {
		return certificate.PublicKey, nil
	}
	if key, err := x509.ParsePKCS1PublicKey(der); err == nil {
		return key, nil
	}
	return x509.ParsePKIXPublicKey(der)
}
