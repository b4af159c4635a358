// Crowd serves the workload "crowd" on a free loopback port, plays it with bots from
// a second process, reports how the server kept up, and stops.
//
//	go run ./benchmarks/crowd -bots 300 -duration 1m
//
// It exits with 1 if the server missed the target for real connections.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"
)

const (
	maxBots     = 1000 // a room's seats
	maxDuration = time.Hour
	// spareTime is for joining and leaving. A run that needs more is ended.
	spareTime = time.Minute
)

type config struct {
	bots     int
	duration time.Duration
	profile  string
}

func main() {
	var c config
	flag.IntVar(&c.bots, "bots", 300, "how many bots play")
	flag.DurationVar(&c.duration, "duration", time.Minute, "how long to measure, once all have joined")
	flag.StringVar(&c.profile, "cpuprofile", "", "write the server's CPU profile to `file`")
	isBots := flag.Bool(botsFlag, false, "be the second process, which reads its join URL from standard input")
	flag.Parse()
	if c.bots < 1 || c.bots > maxBots || c.duration < time.Second || c.duration > maxDuration || flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "crowd takes only flags: -bots from 1 to %d, and a -duration from 1s to %v\n", maxBots, maxDuration)
		os.Exit(2)
	}
	role := load
	if *isBots {
		role = play
	}
	if err := run(c, role); err != nil {
		fmt.Fprintln(os.Stderr, "failed:", err)
		os.Exit(1)
	}
}

func run(c config, role func(context.Context, config, io.Writer) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, c.duration+spareTime)
	defer cancel()
	return role(ctx, c, os.Stdout)
}

// load runs the server, in the parent process, and starts the child.
func load(ctx context.Context, c config, w io.Writer) (err error) {
	s, err := startServer(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.stop()) }()
	players, err := startBots(ctx, c, s.URL())
	if err != nil {
		return err
	}
	measured, err := s.measure(players.playing, c)
	report, botsErr := players.stop()
	if err != nil || botsErr != nil {
		return errors.Join(err, botsErr)
	}
	o := outcome{measured, report}
	o.print(w)
	return o.judge()
}
