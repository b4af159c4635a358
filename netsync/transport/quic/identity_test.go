package quic

import (
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

const day = 24 * time.Hour

func chainAt(id *identity, now time.Time) []*x509.Certificate {
	issued := testkit.Must(id.certificate(now))
	return []*x509.Certificate{issued.Leaf, testkit.Must(x509.ParseCertificate(issued.Certificate[1]))}
}

func TestAWrongOrMissingPinIsExplained(t *testing.T) {
	url := urlOf(listenOnLoopback(t, Config{}))
	url.Pin = testkit.Must(newIdentity(nil)).pin
	_, err := Dial(t.Context(), url)
	testkit.ErrorIs(t, err, transport.ErrUntrusted, "does not match the URL's pin")
	url.Pin = ""
	_, err = Dial(t.Context(), url)
	testkit.ErrorIs(t, err, transport.ErrUntrusted, "#PIN")
}

func TestThePinnedKeyMustHaveSignedTheLeaf(t *testing.T) {
	id := testkit.Must(newIdentity(nil))
	own, other := chainAt(id, time.Now()), chainAt(testkit.Must(newIdentity(nil)), time.Now())
	testkit.ErrorIs(t, verifyPin(own, id.pin), nil)
	for _, chain := range [][]*x509.Certificate{nil, other, {other[0], own[1]}, {other[0], other[1], own[1]}} {
		testkit.ErrorIs(t, verifyPin(chain, id.pin), errWrongPin)
	}
}

func TestLeavesRenewUnderOnePinWhateverTheClocks(t *testing.T) {
	id := testkit.Must(newIdentity(nil))
	start := time.Now()
	for _, days := range []time.Duration{0, 4, 12, 13, 400, -9000} {
		now := start.Add(days * day)
		chain := chainAt(id, now)
		leaf := chain[0]
		if now.Before(leaf.NotBefore) || leaf.NotAfter.Sub(now) < day || leaf.NotAfter.Sub(leaf.NotBefore) > 14*day {
			t.Errorf("at %v the leaf lasts from %v to %v", now, leaf.NotBefore, leaf.NotAfter)
		}
		if !chainAt(id, now.Add(time.Hour))[0].Equal(leaf) {
			t.Errorf("at %v the leaf was renewed within the hour", now)
		}
		testkit.ErrorIs(t, verifyPin(chain, id.pin), nil)
	}
}

func TestARunningServerRenewsItsLeaf(t *testing.T) {
	simulate(t, func(t *testing.T, n *network) {
		time.Sleep(30 * day)
		leaf := n.handshake(t).ConnectionState().TLS.PeerCertificates[0]
		if time.Now().After(leaf.NotAfter) {
			t.Errorf("the leaf expired at %v", leaf.NotAfter)
		}
	})
}

func TestAnIdentityKeepsThePin(t *testing.T) {
	config := Config{Identity: testkit.Must(NewIdentity())}
	first, second := listenOnLoopback(t, config), listenOnLoopback(t, config)
	if first.Pin() != second.Pin() || len(first.Pin()) != 26 {
		t.Errorf("pins %q and %q", first.Pin(), second.Pin())
	}
	if other := listenOnLoopback(t, Config{Identity: testkit.Must(NewIdentity())}); other.Pin() == first.Pin() {
		t.Errorf("two identities have the pin %q", first.Pin())
	}
}

// certificateFiles writes a certificate for localhost, and returns its authority.
func certificateFiles(t *testing.T, issued time.Time) (Config, *x509.CertPool) {
	id, dir := testkit.Must(newIdentity(nil)), t.TempDir()
	chain := chainAt(id, issued)
	config := Config{CertFile: filepath.Join(dir, "cert.pem"), KeyFile: filepath.Join(dir, "key.pem")}
	for path, block := range map[string]*pem.Block{
		config.CertFile: {Type: "CERTIFICATE", Bytes: chain[0].Raw},
		config.KeyFile:  {Type: "PRIVATE KEY", Bytes: testkit.Must(x509.MarshalPKCS8PrivateKey(id.current.PrivateKey))},
	} {
		testkit.ErrorIs(t, os.WriteFile(path, append([]byte("\uFEFF"), pem.EncodeToMemory(block)...), 0o600), nil)
	}
	roots := x509.NewCertPool()
	roots.AddCert(chain[1])
	return config, roots
}

func TestACertificateFromFilesIsVerifiedAsUsual(t *testing.T) {
	config, roots := certificateFiles(t, time.Now())
	l := listenOnLoopback(t, config)
	url := urlOf(l)
	if url.Pin != "" {
		t.Errorf("pin %q", url.Pin)
	}
	_, err := dialer{url: url, roots: roots}.dial(t.Context())
	testkit.ErrorIs(t, err, transport.ErrUntrusted, "127.0.0.1")

	url.Host = strings.Replace(url.Host, "127.0.0.1", "localhost", 1)
	_, err = Dial(t.Context(), url)
	testkit.ErrorIs(t, err, transport.ErrUntrusted)
	pair(t, l, testkit.Must(dialer{url: url, roots: roots}.dial(t.Context())))
}

func TestBadKeyFilesAreNamed(t *testing.T) {
	good, _ := certificateFiles(t, time.Now())
	old, _ := certificateFiles(t, time.Now().Add(-30*day))
	for want, config := range map[string]Config{
		"only one was given":                              {CertFile: good.CertFile},
		good.KeyFile + ".gone":                            {CertFile: good.CertFile, KeyFile: good.KeyFile + ".gone"},
		"may have been switched":                          {CertFile: good.KeyFile, KeyFile: good.CertFile},
		old.KeyFile + ": tls: private key does not match": {CertFile: good.CertFile, KeyFile: old.KeyFile},
		old.CertFile + " expired on":                      old,
		"not an ECDSA P-256 key":                          {Identity: testkit.Must(os.ReadFile(good.CertFile))},
		"server identity: not":                            {Identity: []byte{}},
	} {
		if _, err := Listen("127.0.0.1:0", config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
