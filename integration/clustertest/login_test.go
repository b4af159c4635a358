package clustertest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nkeys"

	"github.com/tickwire/tickwire/internal/storage/cluster"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testnats"
)

const (
	secret       = "hunter2"
	unauthorized = "Authorization Violation"
)

func refused(t *testing.T, config cluster.Options, want string) {
	t.Helper()
	_, err := cluster.Open(testkit.Context(t), config)
	if testkit.ErrorContains(t, err, want); strings.Contains(err.Error(), secret) {
		t.Errorf("the secret is in %q", err)
	}
}

// needs checks that a NATS server with a setting lets a node in with credentials, and not without.
func needs(t *testing.T, setting string, addCredentials func(*cluster.Options), want string) {
	t.Helper()
	t.Parallel()
	config := cluster.Options{Config: cluster.Config{NATS: testnats.Start(t, setting).URL(), Name: "test"}, QuotaBytes: 1 << 30, Logger: slog.New(slog.DiscardHandler)}
	refused(t, config, want)
	addCredentials(&config)
	ctx := testkit.Context(t)
	node, err := cluster.Open(ctx, config)
	testkit.NoError(t, err)
	defer node.Close()
	testkit.NoError(t, node.Join(ctx, "a:1", "game"))
	lock, save, err := node.Lock(ctx, "attic")
	testkit.NoError(t, err)
	testkit.Equal(t, len(save.Body) > 0 || save.Final, false)
	testkit.NoError(t, lock.Write(ctx, []byte("one")))
}

func TestAPassword(t *testing.T) {
	needs(t, "authorization { user: game, password: "+secret+" }", func(c *cluster.Options) {
		wrong := *c
		wrong.NATS = strings.Replace(c.NATS, "//", "//other:"+secret+"@", 1)
		refused(t, wrong, unauthorized)
		c.User, c.Password = "game", secret
	}, unauthorized)
}

func TestAToken(t *testing.T) {
	needs(t, "authorization { token: "+secret+" }", func(c *cluster.Options) { c.Token = secret }, unauthorized)
}

func TestAnNKey(t *testing.T) {
	user := testkit.Must(nkeys.CreateUser())
	needs(t, "authorization { users: [{ nkey: "+testkit.Must(user.PublicKey())+" }] }",
		func(c *cluster.Options) { c.CredentialsFile = testkit.TempFile(t, testkit.Must(user.Seed())) }, unauthorized)
}

func TestACredentialsFile(t *testing.T) {
	operator, user := testkit.Must(nkeys.CreateOperator()), testkit.Must(nkeys.CreateUser())
	publicKey := func(pair nkeys.KeyPair) string { return testkit.Must(pair.PublicKey()) }
	var accounts string
	addAccount := func(storage int64) nkeys.KeyPair {
		account := testkit.Must(nkeys.CreateAccount())
		claims := jwt.NewAccountClaims(publicKey(account))
		claims.Limits.DiskStorage = storage
		accounts += fmt.Sprintf("%s: %q\n", claims.Subject, testkit.Must(claims.Encode(operator)))
		return account
	}
	system, token := addAccount(0), testkit.Must(jwt.NewUserClaims(publicKey(user)).Encode(addAccount(jwt.NoLimit)))
	setting := fmt.Sprintf("operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload {\n%s}",
		testkit.Must(jwt.NewOperatorClaims(publicKey(operator)).Encode(operator)), publicKey(system), accounts)
	needs(t, setting, func(c *cluster.Options) {
		c.CredentialsFile = testkit.TempFile(t, testkit.Must(jwt.FormatUserConfig(token, testkit.Must(user.Seed()))))
	}, unauthorized)
}

func TestCertificatesOnBothSides(t *testing.T) {
	pemFile := func(kind string, content []byte) string {
		return testkit.TempFile(t, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}))
	}
	key := testkit.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certFile := pemFile("CERTIFICATE", testkit.Must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)))
	keyFile := pemFile("PRIVATE KEY", testkit.Must(x509.MarshalPKCS8PrivateKey(key)))
	setting := fmt.Sprintf("tls { cert_file: %q, ca_file: %[1]q, key_file: %q, verify: true, timeout: 60 }", certFile, keyFile)
	needs(t, setting, func(c *cluster.Options) {
		c.CAFile = certFile
		refused(t, *c, "cannot connect to NATS")
		c.CertFile, c.KeyFile = certFile, keyFile
	}, "certificate")
}
