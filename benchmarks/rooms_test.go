//go:build unix

package benchmarks

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/examples"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

var manyRooms = flag.Int("rooms", 500, "BenchmarkRooms serves `N` rooms")

const (
	roomsLimit  = 20 * time.Second
	roomsWarmUp = 2 * time.Second
	roomsWindow = 4 * time.Second
)

// BenchmarkRooms serves 500 rooms of snake on the wall clock. Each has one player, who
// turns twice a second. A small room lacks the example's four computer snakes, whose
// steering is most of its cost. The players' clients are in this process, on pipes, and
// so count in its CPU time. Run it with -benchtime 1x.
func BenchmarkRooms(b *testing.B) {
	b.Run("small", func(b *testing.B) { measureRooms(b, *manyRooms, smallSnake(b), tickwire.ServerConfig{}) })
	b.Run("saved", measureSavedRooms)
	b.Run("recorded", func(b *testing.B) {
		measureRooms(b, *manyRooms, smallSnake(b), tickwire.ServerConfig{Record: b.TempDir()})
	})
	b.Run("example", func(b *testing.B) { measureRooms(b, *manyRooms, examples.Snake(), tickwire.ServerConfig{}) })
}

// smallSnake is the example with a mod that removes its computer snakes at the start.
func smallSnake(b *testing.B) fs.FS {
	dir := b.TempDir()
	testkit.NoError(b, os.CopyFS(dir, examples.Snake()))
	testkit.NoError(b, os.CopyFS(dir, fstest.MapFS{"mods/small/game.lua": {
		Data: []byte(`World:OnStart(function() for bot in World:Query("Bot") do bot:Despawn() end end)`),
	}}))
	return os.DirFS(dir)
}

// roomsCost is what a server's rooms and their clients take together.
type roomsCost struct{ cores, bytes float64 }

// measureSavedRooms also reports what the rooms cost as a multiple of what a tenth of them cost.
func measureSavedRooms(b *testing.B) {
	var few roomsCost
	b.Run("tenth", func(b *testing.B) {
		few = measureRooms(b, max(1, *manyRooms/10), smallSnake(b), tickwire.ServerConfig{Data: b.TempDir()})
	})
	b.Run("all", func(b *testing.B) {
		all := measureRooms(b, *manyRooms, smallSnake(b), tickwire.ServerConfig{Data: b.TempDir()})
		if few != (roomsCost{}) { // The -bench flag may have left the tenth out.
			b.ReportMetric(all.cores/few.cores, "x-cpu")
			b.ReportMetric(all.bytes/few.bytes, "x-memory")
		}
	})
}

// measureRooms returns the cost at the full tick rate, so that rooms that fall behind do not look cheaper.
func measureRooms(b *testing.B, rooms int, files fs.FS, config tickwire.ServerConfig) roomsCost {
	memoryBefore := memoryInUse()
	game, err := tickwire.LoadFS(files, "snake")
	testkit.NoError(b, err)
	pace := &roomsPace{interval: time.Second / time.Duration(game.Settings.TickRate)}
	game.Setup(func(room *tickwire.Room) error { room.Attach(&roomPace{all: pace}); return nil })
	server := serveRooms(b, rooms, game, config)
	time.Sleep(roomsWarmUp)

	before, cpuBefore, start := server.Rooms(), cpuTime(b), time.Now()
	pace.ticks.Store(0)
	pace.late.Store(0)
	for b.Loop() {
		time.Sleep(roomsWindow)
	}
	after, cpu, seconds := server.Rooms(), cpuTime(b)-cpuBefore, time.Since(start).Seconds()
	if len(before) != rooms || len(after) != rooms {
		b.Fatalf("%d rooms ran, and then %d", len(before), len(after))
	}
	var rates []float64
	for i := range after {
		rates = append(rates, float64(after[i].Tick-before[i].Tick)/seconds)
	}
	slices.Sort(rates)
	ticks, late := float64(pace.ticks.Load()), float64(pace.late.Load())
	pace.pause.Lock() // A collection would take very long beside rooms that fill the cores.
	bytes := memoryInUse() - memoryBefore
	pace.pause.Unlock()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(rates[len(rates)/2], "median-ticks/s")
	b.ReportMetric(rates[0], "slowest-ticks/s")
	b.ReportMetric(100*late/ticks, "late-%")
	b.ReportMetric(100*cpu.Seconds()/seconds/float64(runtime.GOMAXPROCS(0)), "cpu-%")
	b.ReportMetric(float64(cpu.Microseconds())/ticks, "cpu-µs/tick")
	b.ReportMetric(bytes/1024/float64(rooms), "KiB/room")
	return roomsCost{cores: cpu.Seconds() / ticks * float64(rooms*game.Settings.TickRate), bytes: bytes}
}

// memoryInUse returns the bytes of the live heap and the stacks.
func memoryInUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc + stats.StackInuse)
}

// serveRooms returns once every room has its player. All stop with the benchmark, or at
// its first failure, or when roomsLimit is up.
func serveRooms(b *testing.B, rooms int, game *tickwire.Game, config tickwire.ServerConfig) *tickwire.Server {
	quiet, listener := slog.New(slog.DiscardHandler), transport.NewMemoryListener()
	config.Listener, config.Logger, config.Seed, config.MaxConnectsPerSecond = listener, quiet, new(uint64(1)), 4*rooms
	server, err := tickwire.NewServer(game, config)
	testkit.NoError(b, err)
	ctx, fail := context.WithCancelCause(b.Context())
	limit := time.AfterFunc(roomsLimit, func() { fail(fmt.Errorf("the run took over %v", roomsLimit)) })
	var running, joining sync.WaitGroup
	b.Cleanup(func() {
		limit.Stop()
		running.Wait()
		if err := context.Cause(ctx); !errors.Is(err, context.Canceled) {
			b.Error(err)
		}
	})
	running.Go(func() {
		if err := server.Run(ctx); err != nil {
			b.Error(err)
		}
	})
	joining.Add(rooms)
	for i := range rooms {
		url := transport.URL{Host: "memory:1", Room: transport.DefaultRoom}
		if i > 0 {
			url.Room = fmt.Sprint("room", i)
		}
		running.Go(func() {
			c, err := client.Join(ctx, listener.Dial, url.String(), client.Config{Name: "player", ReconnectFor: -1, Logger: quiet})
			joining.Done()
			if err == nil {
				err = turnAtRandom(ctx, c, uint64(i))
			}
			fail(fmt.Errorf("the player of %s: %w", url.Room, err))
		})
	}
	joining.Wait()
	return server
}

func turnAtRandom(ctx context.Context, c *client.Client, seed uint64) (err error) {
	defer c.Close()
	random, directions := rand.New(rand.NewPCG(seed, 0)), []string{"up", "down", "left", "right"}
	for err == nil {
		if err = c.Next(ctx); err == nil && random.IntN(c.TickRate()) < 2 {
			err = c.Send("turn", map[string]any{"direction": directions[random.IntN(len(directions))]}, nil)
		}
	}
	return err
}

// roomsPace counts the ticks of all rooms. One is late if it ends more than two intervals
// after the one before, so that a player has gone a whole tick without news.
type roomsPace struct {
	interval    time.Duration
	ticks, late atomic.Int64
	pause       sync.RWMutex // no tick begins while it is locked
}

type roomPace struct {
	all  *roomsPace
	last time.Time
}

func (p *roomPace) Intake() {
	p.all.pause.RLock()
	defer p.all.pause.RUnlock()
}

func (p *roomPace) Observe() {
	now := time.Now()
	p.all.ticks.Add(1)
	if now.Sub(p.last) > 2*p.all.interval {
		p.all.late.Add(1)
	}
	p.last = now
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	testkit.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
