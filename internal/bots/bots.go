package bots

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/bots/loadout"
	"github.com/tickwire/tickwire/internal/bots/randcmd"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/scripting/frontend"
)

const (
	// joiningAtOnce keeps the handshakes from swamping a small machine before the run begins.
	joiningAtOnce    = 16
	progressInterval = 250 * time.Millisecond
	// A join that fails after longWait or more counts as unanswered, rather than as refused.
	longWait = time.Second
)

// Config describes a run.
type Config struct {
	URL      string
	Dial     transport.Dialer
	Count    int
	Duration time.Duration // measured from when every bot has tried to join
	Rate     float64       // commands a second, for each bot
	Seed     uint64
	Loadout  loadout.Loadout // if empty, bots run no modules, not even the game's
	Logger   *slog.Logger
	Progress func(Progress) // called a few times a second, unless nil
}

// Progress is how far a run has come.
type Progress struct {
	Playing int
	Elapsed time.Duration // how much of Config.Duration has passed; 0 while bots are joining
}

// Run plays until the duration is over, ctx ends or no bot is left, and reports what it saw.
func Run(ctx context.Context, config Config) Report {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r := &run{Config: config, tally: newTally(), gate: make(chan struct{}, joiningAtOnce)}
	var playing sync.WaitGroup
	r.joining.Add(config.Count)
	for n := range config.Count {
		playing.Go(func() { r.bot(ctx, n) })
	}
	joined, ended := whenDone(&r.joining), whenDone(&playing)
	r.wait(ctx, joined, nil)
	r.tally.begin()
	r.wait(ctx, ended, time.After(config.Duration))
	r.tally.end()
	stop()
	<-ended
	return r.tally.report(config.Count)
}

type run struct {
	Config
	tally   *tally
	gate    chan struct{}
	joining sync.WaitGroup

	unanswered atomic.Pointer[error] // the error of a join that the server did not answer
}

func whenDone(group *sync.WaitGroup) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		group.Wait()
		close(done)
	}()
	return done
}

func (r *run) wait(ctx context.Context, done <-chan struct{}, timeout <-chan time.Time) {
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			if r.Progress != nil {
				r.Progress(r.tally.progress())
			}
			continue
		case <-done:
		case <-timeout:
		case <-ctx.Done():
		}
		return
	}
}

func (r *run) bot(ctx context.Context, n int) {
	// Each bot waits on a context of its own, since all that wait on one context share a lock.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	status := client.Resumed
	config := client.Config{Name: "bot" + strconv.Itoa(n+1), Logger: r.Logger, OnStatus: func(now client.Status) { status = now }}
	config.OnMove = func(client.Move) { status = client.Resumed }
	if !r.Loadout.IsEmpty() {
		config.Host = frontend.NewHeadless(frontend.HeadlessConfig{Print: r.consoleOf(n)})
	}
	player, err := r.join(ctx, config)
	r.joining.Done()
	if err != nil {
		return
	}
	defer player.Close()
	player.RoundTrip() // The first call asks the server for its measurements.
	if err = r.play(ctx, player, config.Host, rand.New(rand.NewPCG(r.Seed, uint64(n)))); errors.Is(err, ctx.Err()) {
		if err = nil; status == client.Reconnecting {
			err = errors.New("the connection was lost, and was not back by the end")
		}
	}
	r.tally.left(player.Stats(), player.RoundTrip(), err)
}

// consoleOf returns the function that logs the console of bot n. Only the first bot gets one,
// since the other bots would print the same lines.
func (r *run) consoleOf(n int) func(line string) {
	if n > 0 || r.Logger == nil {
		return nil
	}
	return func(line string) { r.Logger.Info("the console of bot1", "line", line) }
}

// join connects one bot, with at most joiningAtOnce joins under way. If the server leaves a
// join unanswered and admits no other bot meanwhile, the remaining bots fail at once with the
// same error.
func (r *run) join(ctx context.Context, config client.Config) (player *client.Client, err error) {
	r.gate <- struct{}{}
	defer func() { <-r.gate }()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if cause := r.unanswered.Load(); cause != nil {
		r.tally.joined(*cause)
		return nil, *cause
	}
	began, playing := time.Now(), r.tally.progress().Playing
	player, err = client.Join(ctx, r.Dial, r.URL, config)
	if err != nil && ctx.Err() != nil {
		return nil, err
	}
	_, answered := errors.AsType[*client.ServerError](err)
	if err != nil && !answered && time.Since(began) >= longWait && r.tally.progress().Playing <= playing {
		r.unanswered.Store(new(err))
	}
	r.tally.joined(err)
	return player, err
}

func (r *run) play(ctx context.Context, player *client.Client, modulesHost frontend.Host, random *rand.Rand) (err error) {
	var modules *loadout.Player
	if headless, runsModules := modulesHost.(*frontend.Headless); runsModules {
		if modules, err = r.Loadout.Start(player.Modules(), headless); err != nil {
			return err
		}
	}
	generator := randcmd.New(random)
	for {
		room, tick, bytes := player.Room(), player.Replica().Tick(), player.Stats().Bytes
		if err := player.Next(ctx); err != nil {
			return err
		}
		if modules != nil {
			if modules.Advance(); modules.Failures() != nil {
				return modules.Failures()
			}
		}
		if player.Room() != room { // Each room has its own count of ticks.
			tick = player.Replica().Tick() - 1
		}
		r.tally.advanced(max(player.Replica().Tick(), tick)-tick, player.Stats().Bytes-bytes)
		for name, params := range generator.Due(r.Rate/float64(player.TickRate()), player.Replica(), player.Player()) {
			r.command(player, name, params)
		}
	}
}

func (r *run) command(player *client.Client, name string, params map[string]any) {
	sent := time.Now()
	done := func(outcome error) { r.tally.answered(name, outcome, time.Since(sent)) }
	if err := player.Send(name, params, done); err != nil {
		r.tally.unsent()
	}
}
