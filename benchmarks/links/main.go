// Links measures how a game feels over a bad network. It plays small games over real QUIC on loopback, behind a
// simulated link, prints each figure beside its target, and stops.
//
//	go run ./benchmarks/links -duration 1m
//
// It exits with 1 if a target is missed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"time"
)

const (
	minDuration, maxDuration = 5 * time.Second, time.Hour
	// spareTime is for joining and leaving. A run that needs more is ended.
	spareTime = time.Minute
)

// A trial plays one game for a time. Trials mostly wait, so they run side by side.
type trial struct {
	name string
	run  func(ctx context.Context, duration time.Duration) ([]figure, error)
}

var trials = []trial{
	{"keys", measureKeys},
	{"corrections-0", measureCorrections(0, atMost(0))},
	{"corrections-5", measureCorrections(5, under(1))},
	{"shots", measureShots},
	{"gaps-2", measureGaps(2, atMost(0.3), noTarget)},
	{"gaps-5", measureGaps(5, atMost(0.6), atMost(300))},
	{"slow", measureSlowLink},
}

func main() {
	duration := flag.Duration("duration", time.Minute, "how long to play")
	only := flag.String("only", "", "run only the trials whose names start with `prefix`: keys, corrections, shots, gaps or slow")
	flag.Parse()
	chosen := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return !strings.HasPrefix(t.name, *only) })
	if *duration < minDuration || *duration > maxDuration || len(chosen) == 0 || flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "links takes only flags: a -duration from %v to %v, and -only with a trial's name\n", minDuration, maxDuration)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	figures, err := runAll(ctx, chosen, *duration)
	stop()
	if err = errors.Join(err, report(os.Stdout, figures)); err != nil {
		fmt.Fprintln(os.Stderr, "failed:", err)
		os.Exit(1)
	}
}

func runAll(ctx context.Context, chosen []trial, duration time.Duration) ([]figure, error) {
	ctx, cancel := context.WithTimeout(ctx, duration+spareTime)
	defer cancel()
	figures, errs := make([][]figure, len(chosen)), make([]error, len(chosen))
	var running sync.WaitGroup
	for i, t := range chosen {
		running.Go(func() {
			if found, err := t.run(ctx, duration); err != nil {
				errs[i] = fmt.Errorf("%s: %w", t.name, err)
			} else {
				figures[i] = found
			}
		})
	}
	running.Wait()
	return slices.Concat(figures...), errors.Join(errs...)
}

// report prints the figures, and returns an error if any has missed its target.
func report(w io.Writer, figures []figure) error {
	fmt.Fprintf(w, "%v round trip, %v of jitter, 30 ticks a second\n\n", roundTrip, jitter)
	table, misses := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), 0
	fmt.Fprintln(table, "figure\tmeasured\ttarget\t\tfrom")
	for _, f := range figures {
		target, verdict := "", ""
		if f.target.isMet != nil {
			if target, verdict = f.target.text+f.unit, "ok"; !f.target.isMet(f.value) {
				verdict = "MISSED"
				misses++
			}
		}
		fmt.Fprintf(table, "%s\t%g%s\t%s\t%s\t%s\n", f.name, math.Round(f.value*100)/100, f.unit, target, verdict, f.basis)
	}
	if err := table.Flush(); err != nil || misses == 0 {
		return err
	}
	return fmt.Errorf("%d of the targets were missed", misses)
}
