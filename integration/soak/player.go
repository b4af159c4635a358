package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/parallel/wait"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

const (
	stepInterval = 150 * time.Millisecond
	// patience is how long anything may take on a busy machine before it counts as hung.
	patience = 30 * time.Second
	// frozenFor is longer than the server waits for a client that acknowledges nothing.
	frozenFor = 35 * time.Second
)

// A player is one visit by a real client. However its session ends, the player first waits for the outcome of every
// command, so that the counts of commands are exact.
type player struct {
	*client.Client
	seat    *seat
	steps   int
	counted client.Stats

	conn atomic.Pointer[transport.Conn] // the latest connection
	gone atomic.Bool                    // once set, dial fails, so the client cannot reconnect
}

func asPlayer(behave func(*player, context.Context) error) func(*seat, context.Context) error {
	return func(s *seat, ctx context.Context) (err error) {
		p := &player{seat: s}
		config := client.Config{Name: fmt.Sprint(s.habit.name, " ", s.visits), Logger: slog.New(slog.DiscardHandler)}
		joining, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		if p.Client, err = client.Join(joining, p.dial, s.url, config); err != nil {
			return err
		}
		defer p.Close()
		defer p.count()
		return behave(p, ctx)
	}
}

func (p *player) dial(ctx context.Context, url transport.URL) (transport.Conn, error) {
	if p.gone.Load() {
		return nil, errors.New("the player has gone for good")
	}
	conn, err := quic.Dial(ctx, url)
	if err == nil {
		p.conn.Store(&conn)
	}
	return conn, err
}

// stay plays for the whole run, so that a leak within one session shows too.
func (p *player) stay(ctx context.Context) (err error) {
	for err == nil && ctx.Err() == nil {
		err = p.play(ctx, time.Minute)
	}
	return err
}

func (p *player) dropIn(ctx context.Context) error {
	return p.play(ctx, p.seat.between(stepInterval, 3*time.Second))
}

// loseConnection cuts the connection a few times, with commands on their way.
func (p *player) loseConnection(ctx context.Context) (err error) {
	for cuts := 1 + p.seat.dice.IntN(4); cuts > 0 && err == nil; cuts-- {
		err = errors.Join(p.step(), p.step())
		time.Sleep(p.seat.between(0, 40*time.Millisecond))
		(*p.conn.Load()).Abort()
		err = errors.Join(err, p.dropIn(ctx))
	}
	return err
}

func (p *player) vanish(ctx context.Context) error {
	err := p.dropIn(ctx)
	p.gone.Store(true)
	(*p.conn.Load()).Abort()
	return err
}

// pause stops reading, at times for so long that the server skips the client ahead.
func (p *player) pause(ctx context.Context) error {
	if err := errors.Join(p.dropIn(ctx), p.step()); err != nil {
		return err
	}
	wait.Sleep(ctx, p.seat.between(time.Second, 6*time.Second))
	return p.dropIn(ctx)
}

func (p *player) freeze(ctx context.Context) error {
	err := p.dropIn(ctx)
	p.gone.Store(true)
	wait.Sleep(ctx, frozenFor)
	return err
}

// play sends commands for a while, and then waits for their outcomes.
func (p *player) play(ctx context.Context, span time.Duration) (err error) {
	for end := time.Now().Add(span); err == nil && ctx.Err() == nil && time.Now().Before(end); {
		err = p.step()
		wait.Sleep(ctx, stepInterval)
		err = errors.Join(err, p.Poll())
		p.count()
	}
	settling, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for err == nil && p.Pending() > 0 {
		if err = p.Next(settling); err != nil {
			err = fmt.Errorf("waiting for outcomes: %w", err)
		}
	}
	return err
}

func (p *player) step() error {
	p.steps++
	p.seat.sent.Add(1)
	return p.Send("step", map[string]any{"n": p.steps}, func(outcome error) {
		if outcome == nil {
			p.seat.confirmed.Add(1)
		}
	})
}

// count adds the client's reconnects and mismatches since the last call to the crowd's totals.
func (p *player) count() {
	stats := p.Stats()
	p.seat.reconnects.Add(int64(stats.Reconnects - p.counted.Reconnects))
	p.seat.mismatches.Add(int64(stats.Mismatches - p.counted.Mismatches))
	p.counted = stats
}
