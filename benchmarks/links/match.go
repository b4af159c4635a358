package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"sync"
	"testing/fstest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

const (
	roundTrip = 150 * time.Millisecond
	jitter    = 20 * time.Millisecond
	frameTime = time.Second / 60
)

var logger = slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))

// A match is a game on a server of its own, and the players who join it.
type match struct {
	scripts        map[string]string // by file name
	setup          func(*tickwire.Room) error
	players        int
	lossPercent    float64
	bytesPerSecond int
}

// play runs the match, and calls play on a goroutine for each player.
func (m match) play(ctx context.Context, play func(n int, p player) error) error {
	server, err := m.newServer()
	if err != nil {
		return err
	}
	serving, stop := context.WithCancel(ctx)
	defer stop()
	served := make(chan error, 1)
	go func() { served <- server.Run(serving) }()

	dial := quic.DialOver(transport.Link{
		Lag: roundTrip, Jitter: jitter, Loss: m.lossPercent / 100, BytesPerSecond: m.bytesPerSecond, Seed: rand.Uint64(),
	})
	errs := make([]error, m.players)
	var playing sync.WaitGroup
	for n := range m.players {
		playing.Go(func() {
			c, err := client.Join(ctx, dial, server.URL(), client.Config{Logger: logger})
			if errs[n] = err; err != nil {
				return
			}
			defer c.Close()
			if errs[n] = play(n, player{c, ctx}); c.Stats().Mismatches > 0 {
				errs[n] = fmt.Errorf("a replica went wrong %d times", c.Stats().Mismatches)
			}
		})
	}
	playing.Wait()
	stop()
	return errors.Join(append(errs, <-served)...)
}

func (m match) newServer() (*tickwire.Server, error) {
	files := fstest.MapFS{}
	for name, text := range m.scripts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	game, err := tickwire.LoadFS(files, "links")
	if err != nil {
		return nil, err
	}
	if m.setup != nil {
		game.Setup(m.setup)
	}
	return tickwire.NewServer(game, tickwire.ServerConfig{Listen: "127.0.0.1:0", Logger: logger})
}

// A player is a client that plays until its context ends.
type player struct {
	*client.Client
	ctx context.Context
}

// runUntil runs the client until a time, and calls onTick whenever it has advanced.
func (p player) runUntil(end time.Time, onTick func()) error {
	ctx, cancel := context.WithDeadline(p.ctx, end)
	defer cancel()
	for {
		if err := p.Next(ctx); err == nil {
			onTick()
		} else if errors.Is(err, ctx.Err()) {
			return p.ctx.Err()
		} else {
			return err
		}
	}
}

// drawUntil runs the client until a time, and calls draw for each frame of a 60 Hz screen. The screen's beat does
// not depend on when drawUntil is called.
func (p player) drawUntil(end time.Time, draw func()) error {
	for {
		frame := time.Now().Truncate(frameTime).Add(frameTime)
		if frame.After(end) {
			return p.runUntil(end, func() {})
		}
		if err := errors.Join(p.runUntil(frame, func() {}), p.Poll()); err != nil {
			return err
		}
		draw()
	}
}

// inAbout returns a random time that is between a half and one and a half of d away, so that what a player does
// falls anywhere within ticks and frames.
func inAbout(d time.Duration) time.Time { return time.Now().Add(d/2 + rand.N(d)) }

// awaitOutcomes runs the client until every command has its outcome.
func (p player) awaitOutcomes() (err error) {
	for err == nil && p.Pending() > 0 {
		err = p.Next(p.ctx)
	}
	return err
}
