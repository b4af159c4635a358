package cli_test

import (
	"context"
	"fmt"
	"os"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/cmd/cli"
)

func ExampleRun() {
	game := tickwire.New("empty")
	// A program calls cli.Main(game), which takes the arguments from its command line.
	status := cli.Run(context.Background(), game, []string{"sim", "--ticks", "10", "--players", "2"}, os.Stdout, os.Stderr)
	fmt.Println("status", status)
	// Output:
	// ticks: 10, entities: 2
	// status 0
}
