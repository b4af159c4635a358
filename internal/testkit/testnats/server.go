package testnats

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/tickwire/tickwire/internal/buildinfo"
	"github.com/tickwire/tickwire/internal/testkit"
)

// Program returns the path of integration/natsserver in Go's build cache. The first call
// builds the program, and needs a working folder inside the clone.
var Program = sync.OnceValues(func() (string, error) {
	root, err := runGo("list", "-m", "-f", "{{.Dir}}", buildinfo.ModulePath)
	if err != nil {
		return "", err
	}
	return runGo("tool", "-C", filepath.Join(root, "integration"), "-n", "natsserver")
})

func runGo(args ...string) (string, error) {
	var stderr strings.Builder
	command := exec.Command("go", args...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w: %s", args[0], err, &stderr)
	}
	return strings.TrimSpace(string(output)), nil
}

// A Server is the HOST:PORT of a NATS server.
type Server string

// URL is what a client connects to.
func (s Server) URL() string { return "nats://" + string(s) }

// Start runs a server with JetStream until the test ends. The settings are lines of NATS's
// configuration file.
func Start(t testing.TB, settings ...string) Server {
	t.Helper()
	return StartWithoutJetStream(t, append(settings, fmt.Sprintf("jetstream { store_dir: %q }", t.TempDir()))...)
}

var listening = regexp.MustCompile(`(?s)Listening for client connections on (\S+).*Server is ready`)

// StartWithoutJetStream is like [Start], for a server that stores nothing.
func StartWithoutJetStream(t testing.TB, settings ...string) Server {
	t.Helper()
	program, err := Program()
	testkit.NoError(t, err)
	var log testkit.Log
	command := exec.Command(program, "--addr", "127.0.0.1", "--port", "-1", "--config", testkit.TempFile(t, "debug: false\n"+strings.Join(settings, "\n")))
	command.Stderr = &log
	stdin := testkit.Must(command.StdinPipe())
	testkit.NoError(t, command.Start())
	ended := make(chan struct{})
	go func() { _ = command.Wait(); close(ended) }()
	t.Cleanup(func() { stdin.Close(); <-ended })
	testkit.Await(t, "NATS is ready", func() bool {
		select {
		case <-ended:
			t.Fatalf("NATS did not start:\n%s", &log)
		default:
		}
		return listening.MatchString(log.String())
	})
	return Server(listening.FindStringSubmatch(log.String())[1])
}
