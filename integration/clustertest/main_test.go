//go:build unix

package clustertest

import (
	"flag"
	"io"
	"os"
	"testing"

	"github.com/tickwire/tickwire/cmd/cli"
	"github.com/tickwire/tickwire/internal/testkit/race"
)

var (
	measure    = flag.Bool("measure", false, "use the default lease, and hold the times to their targets")
	elections  = flag.Int("elections", 3, "have NATS change its leader `N` times during saves")
	rounds     = flag.Int("rounds", 3, "carry gold through `N` failures of a node or of the database")
	natsServer = flag.String("nats-server", "", "run the nats-server in `FILE` instead of the module's")
)

// nodeVariable makes the test binary act as a node.
const nodeVariable = "CLUSTERTEST_AS_NODE"

func TestMain(m *testing.M) {
	_ = os.Setenv("TICKWIRE_LAZY_CLIENT", "1") // No test here needs the browser client, so no server is to start a compiler.
	if os.Getenv(nodeVariable) == "" {
		// The tests mostly wait, but not with the race detector in every process.
		if !race.Enabled {
			_ = flag.Set("test.parallel", "16") // the command line overrides it
		}
		status := m.Run()
		stopSharedNATS()
		os.Exit(status)
	}
	go func() { _, _ = io.Copy(io.Discard, os.Stdin); os.Exit(1) }() // so it never outlives the test
	cli.Main(nil)
}
