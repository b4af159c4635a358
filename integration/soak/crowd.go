package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
)

// A habit is one way in which a client behaves during a visit to the server. Each habit has a fixed number of
// seats, and each seat makes one visit after another. So the load is bounded, and is the same throughout the run.
type habit struct {
	name  string
	seats int
	visit func(*seat, context.Context) error
}

var habits = []habit{
	{"regular", 2, asPlayer((*player).stay)},
	{"goodbye", 6, asPlayer((*player).dropIn)},
	{"resume", 4, asPlayer((*player).loseConnection)},
	{"vanish", 3, asPlayer((*player).vanish)},
	{"pause", 3, asPlayer((*player).pause)},
	{"freeze", 2, asPlayer((*player).freeze)},
	{"garbage before hello", 2, (*seat).garbageBeforeHello},
	{"garbage after hello", 2, (*seat).garbageAfterHello},
}

// A crowd is all the clients of a run.
type crowd struct {
	url     string
	running sync.WaitGroup
	seats   []*seat

	sent, confirmed, reconnects, mismatches atomic.Int64
}

// A seat makes one visit after another, all with the same habit. It has at most one connection at a time.
type seat struct {
	*crowd
	habit  habit
	dice   *rand.Rand
	visits int
	err    error // the first error, after which the seat makes no more visits
}

// startCrowd starts a goroutine for each seat, which visits the server again and again until ctx ends.
func startCrowd(ctx context.Context, url string, seed uint64) *crowd {
	c := &crowd{url: url}
	for _, h := range habits {
		for range h.seats {
			s := &seat{crowd: c, habit: h, dice: rand.New(rand.NewPCG(seed, uint64(len(c.seats))))}
			c.seats = append(c.seats, s)
			c.running.Go(func() { s.run(ctx) })
		}
	}
	return c
}

func (s *seat) run(ctx context.Context) {
	for s.err == nil && wait.Sleep(ctx, s.between(100*time.Millisecond, time.Second)) {
		s.visits++
		if err := s.habit.visit(s, ctx); err != nil {
			s.err = fmt.Errorf("%s, visit %d: %w", s.habit.name, s.visits, err)
		}
	}
}

func (s *seat) between(least, most time.Duration) time.Duration {
	return least + time.Duration(s.dice.Int64N(int64(most-least)))
}

// wait returns once the last visits have ended.
func (c *crowd) wait() (err error) {
	c.running.Wait()
	for _, s := range c.seats {
		err = errors.Join(err, s.err)
	}
	return err
}

// summary counts the visits of each habit. Call wait first.
func (c *crowd) summary() string {
	visits := map[string]int{}
	for _, s := range c.seats {
		visits[s.habit.name] += s.visits
	}
	var parts []string
	for _, h := range habits {
		parts = append(parts, fmt.Sprint(visits[h.name], " ", h.name))
	}
	return strings.Join(parts, ", ")
}
