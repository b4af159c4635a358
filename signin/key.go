package signin

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles/textfile"
)

const (
	minSecretBytes = 32
	keyAdvice      = "give the text of a public key in PEM, or a secret such as the output of `openssl rand -hex 32`"
)

// parseKey returns the key to verify with, and the algorithms that suit it.
func parseKey(content []byte) (key any, methods []string, err error) {
	text, err := textfile.Decode("key", content)
	if err != nil {
		return nil, nil, errors.New("it is not text; " + keyAdvice)
	}
	text = strings.TrimSpace(text)
	if strings.Contains(text, "-----BEGIN") && !jsonText.MatchString(text) {
		// An environment variable often has \n where the line breaks were.
		return parsePEM([]byte(strings.ReplaceAll(text, `\n`, "\n")))
	}
	switch kind := publicKind(text); {
	case kind != "":
		return nil, nil, fmt.Errorf("it looks like %s, and as a shared secret that would let whoever knows it sign in as anyone; %s", kind, keyAdvice)
	case len(text) < minSecretBytes:
		return nil, nil, fmt.Errorf("a shared secret needs at least %d bytes, and this has %d", minSecretBytes, len(text))
	}
	return []byte(text), []string{"HS256", "HS384", "HS512"}, nil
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
