package cluster

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"github.com/tickwire/tickwire/internal/testkit/testnats"
)

const secret = "hunter2"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func file(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(path, content, 0o600))
	return path
}

func refused(t *testing.T, config Config, want string) {
	t.Helper()
	_, err := Open(bounded(t), config)
	if says(t, err, want); strings.Contains(err.Error(), secret) {
		t.Errorf("the secret is in %q", err)
	}
}

// needs checks that NATS lets a node in with some proof, and not without.
func needs(t *testing.T, demand func(*server.Options), prove func(*Config), want string) {
	t.Helper()
	t.Parallel()
	config := configFor(testnats.Start(t, demand).ClientURL())
	refused(t, config, want)
	prove(&config)
	write(t, take(t, enter(t, config, "a:1"), "attic", "", false), "one")
}

func TestAPassword(t *testing.T) {
	needs(t, func(o *server.Options) { o.Username, o.Password = "game", secret }, func(c *Config) {
		wrong := *c
		wrong.URL = strings.Replace(c.URL, "//", "//other:"+secret+"@", 1)
		refused(t, wrong, "Authorization Violation")
		c.User, c.Password = "game", secret
	}, "Authorization Violation")
}

func TestAToken(t *testing.T) {
	needs(t, func(o *server.Options) { o.Authorization = secret }, func(c *Config) { c.Token = secret }, "Authorization Violation")
}

func TestAnNKey(t *testing.T) {
	user := must(nkeys.CreateUser())
	needs(t, func(o *server.Options) { o.Nkeys = []*server.NkeyUser{{Nkey: must(user.PublicKey())}} },
		func(c *Config) { c.CredentialsFile = file(t, must(user.Seed())) }, "Authorization Violation")
}

func TestACredentialsFile(t *testing.T) {
	operator, user, accounts := must(nkeys.CreateOperator()), must(nkeys.CreateUser()), &server.MemAccResolver{}
	addAccount := func(storage int64) nkeys.KeyPair {
		account := must(nkeys.CreateAccount())
		claims := jwt.NewAccountClaims(must(account.PublicKey()))
		claims.Limits.DiskStorage = storage
		check(t, accounts.Store(claims.Subject, must(claims.Encode(operator))))
		return account
	}
	system, token := addAccount(0), must(jwt.NewUserClaims(must(user.PublicKey())).Encode(addAccount(jwt.NoLimit)))
	needs(t, func(o *server.Options) {
		o.TrustedKeys, o.AccountResolver, o.SystemAccount = []string{must(operator.PublicKey())}, accounts, must(system.PublicKey())
	}, func(c *Config) { c.CredentialsFile = file(t, must(jwt.FormatUserConfig(token, must(user.Seed())))) }, "Authorization Violation")
}

func TestCertificatesOnBothSides(t *testing.T) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certFile := file(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))}))
	keyFile := file(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}))
	needs(t, func(o *server.Options) {
		o.TLSConfig = must(server.GenTLSConfig(&server.TLSConfigOpts{CertFile: certFile, KeyFile: keyFile, CaFile: certFile, Verify: true}))
		o.TLSTimeout = patience.Seconds()
	}, func(c *Config) {
		c.CAFile = certFile
		refused(t, *c, "cannot connect to NATS")
		c.CertFile, c.KeyFile = certFile, keyFile
	}, "certificate")
}

func TestBadSettingsAreExplainedWithoutTheSecret(t *testing.T) {
	t.Parallel()
	plain := testnats.Start(t, func(o *server.Options) { o.JetStream = false })
	refused(t, configFor(plain.ClientURL()), "start nats-server with --jetstream")
	wire := testnats.NewWire(t, plain.Addr().String())
	wire.SetCut(true)
	address := strings.TrimPrefix(wire.URL(), "nats://")
	refused(t, configFor("nats://game:"+secret+"@"+address), "cannot connect to NATS")
	refused(t, configFor("nats://game:"+secret+"/x@"+address), "URL is not valid")
	for want, change := range map[string]func(*Config){
		"must be 1 to 64 letters": func(c *Config) { c.Name = "a.b" },
		"no such file":            func(c *Config) { c.CredentialsFile = filepath.Join(t.TempDir(), "missing") },
		"the NATS credentials":    func(c *Config) { c.CredentialsFile = file(t, []byte(secret)) },
		"go together":             func(c *Config) { c.CertFile = "cert.pem" },
	} {
		config := configFor(wire.URL())
		change(&config)
		refused(t, config, want)
	}
}

func TestASingleNATSServerIsWorthAWarning(t *testing.T) {
	config := newCluster(t)
	var log bytes.Buffer
	config.Logger = slog.New(slog.NewTextHandler(&log, nil))
	if open(t, config); !strings.Contains(log.String(), "has 1 of 3 replicas") {
		t.Errorf("the log is %q", &log)
	}
}
