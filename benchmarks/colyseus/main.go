// Colyseus runs the replication workloads on Tickwire and on @colyseus/schema in turn,
// and prints both sides' times and bytes with their ratios.
//
//	go run ./benchmarks/colyseus -svg chart.svg
//
// It needs Node.js and npm. The first run installs the package into the user's cache folder.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
)

// maxRounds ends a run before an entity can drift out of the range of 16-bit fields.
const maxRounds = 100

type config struct {
	rounds   int
	entities int // a limit on each workload's size; 0 means none
	asJSON   bool
	chart    string
}

func main() {
	var c config
	flag.IntVar(&c.rounds, "rounds", 7, "how many rounds of five ticks each side runs")
	flag.IntVar(&c.entities, "entities", 0, "the most entities in a workload, for a quick look (default: their own sizes)")
	flag.BoolVar(&c.asJSON, "json", false, "print JSON instead of a table")
	flag.StringVar(&c.chart, "svg", "", "also draw a chart into `file`")
	flag.Parse()
	if c.rounds < 1 || c.rounds > maxRounds || c.entities != 0 && c.entities < minEntities || flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "colyseus takes only flags: -rounds from 1 to %d, -entities from %d, -json and -svg\n", maxRounds, minEntities)
		os.Exit(2)
	}
	if err := run(c, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "failed:", err)
		os.Exit(1)
	}
}

func run(c config, out, progress io.Writer) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	cache, err := install(ctx, progress)
	if err != nil {
		return err
	}
	js, err := unpack(ctx, cache)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, js.remove()) }()
	measured, err := compare(ctx, js, c, progress)
	if err != nil {
		return err
	}
	return publish(measured, c, out)
}

// publish prints the report and then writes the chart, so that a wrong path for the chart
// loses no figures.
func publish(r report, c config, out io.Writer) (err error) {
	if c.asJSON {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(r)
	} else {
		err = r.print(out)
	}
	if err != nil || c.chart == "" {
		return err
	}
	return os.WriteFile(c.chart, r.draw(), 0o644)
}
