package cluster

import (
	"bytes"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testnats"
)

const secret = "hunter2"

func refused(t *testing.T, config Options, want string) {
	t.Helper()
	_, err := Open(testkit.Context(t), config)
	if testkit.ErrorContains(t, err, want); strings.Contains(err.Error(), secret) {
		t.Errorf("the secret is in %q", err)
	}
}

func TestBadSettingsAreExplainedWithoutTheSecret(t *testing.T) {
	t.Parallel()
	plain := testnats.StartWithoutJetStream(t)
	refused(t, configFor(plain.URL()), "start nats-server with --jetstream")
	wire := testnats.NewWire(t, string(plain))
	wire.SetCut(true)
	address := strings.TrimPrefix(wire.URL(), "nats://")
	refused(t, configFor("nats://game:"+secret+"@"+address), "cannot connect to NATS")
	refused(t, configFor("nats://game:"+secret+"/x@"+address), "URL is not valid")
	for want, change := range map[string]func(*Options){
		"must be 1 to 64 letters": func(c *Options) { c.Name = "a.b" },
		"no such file":            func(c *Options) { c.CredentialsFile = filepath.Join(t.TempDir(), "missing") },
		"the NATS credentials":    func(c *Options) { c.CredentialsFile = testkit.TempFile(t, secret) },
		"go together":             func(c *Options) { c.CertFile = "cert.pem" },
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
