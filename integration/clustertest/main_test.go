//go:build unix

package clustertest

import (
	"flag"
	"fmt"
	"io"
	"os"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/tickwire/tickwire/cmd/cli"
	"github.com/tickwire/tickwire/internal/testkit/race"
)

var (
	measure    = flag.Bool("measure", false, "use the default lease, and hold the times to their targets")
	elections  = flag.Int("elections", 3, "have NATS change its leader `N` times during saves")
	natsServer = flag.String("nats-server", "", "run the nats-server in `FILE` instead of the module's")
)

// roleVariable makes the test's program a node or a NATS server.
const roleVariable = "CLUSTERTEST_ROLE"

func TestMain(m *testing.M) {
	role := os.Getenv(roleVariable)
	if role == "" {
		// The tests mostly wait, but not with the race detector in every process.
		if !race.Enabled {
			_ = flag.Set("test.parallel", "16") // the command line overrides it
		}
		status := m.Run()
		stopSharedNATS()
		os.Exit(status)
	}
	go func() { _, _ = io.Copy(io.Discard, os.Stdin); os.Exit(1) }() // so it never outlives the test
	if role == "node" {
		cli.Main(nil)
	}
	if err := runNATS(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runNATS takes the arguments of nats-server.
func runNATS() error {
	options, err := server.ConfigureOptions(flag.NewFlagSet("nats-server", flag.ExitOnError), os.Args[1:], nil, nil, nil)
	if err != nil {
		return err
	}
	s, err := server.NewServer(options)
	if err != nil {
		return err
	}
	s.ConfigureLogger()
	s.Start()
	s.WaitForShutdown()
	return nil
}
