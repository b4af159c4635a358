package crashtest

import (
	"context"
	"flag"
	"log/slog"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

var (
	rounds   = flag.Int("rounds", 4, "kill the server under load `N` times")
	seed     = flag.Uint64("seed", 1, "the seed of the game, and of the moments to kill at")
	entities = flag.Int("entities", 10_000, "add `N` entities that change in every tick")
)

const (
	tickRate  = 30
	customers = 4
	// The longest lives outlast the loss that is allowed, and so must have saved.
	longestLife  = 1500 * time.Millisecond
	longestStart = 100 * time.Millisecond
)

func TestAKilledServerComesBackToARecentWorld(t *testing.T) {
	random, data := rand.New(rand.NewPCG(*seed, 0)), t.TempDir()
	moment := func(limit time.Duration) time.Duration { return time.Duration(random.Int64N(int64(limit))) }
	h := history{t: t}
	for round := range *rounds {
		if round%4 == 3 { // an extra kill, while the server starts
			server := start(t, data)
			time.Sleep(moment(longestStart))
			h.add(server.kill(), 0)
		}
		h.live(start(t, data), moment(longestLife))
	}
	h.live(start(t, data), 0) // it shows what the last round has left
	if h.payments == 0 || len(h.worlds) <= tickRate {
		t.Errorf("%d payments in %d ticks show nothing", h.payments, len(h.worlds)-1)
	}
	t.Logf("%d restarts and %d payments; the worst loss was %d ticks", h.restarts, h.payments, h.worstLoss)
}

// A history is the room's past, without what crashes have undone.
type history struct {
	t      *testing.T
	worlds []world // by tick
	seen   uint64  // the last tick that reached a client

	restarts, payments int
	worstLoss          int
}

// live loads a server for a while, and kills it.
func (h *history) live(server *process, lifetime time.Duration) {
	var playing sync.WaitGroup
	defer playing.Wait()
	ctx, stop := context.WithCancel(h.t.Context())
	defer stop()
	var all [customers]customer
	for i := range all {
		testkit.NoError(h.t, all[i].join(ctx, server.awaitURL()))
		playing.Go(func() { all[i].play(ctx) })
	}
	time.Sleep(lifetime)
	worlds := server.kill()
	stop()
	playing.Wait()
	var seen uint64
	for _, c := range all {
		seen = max(seen, c.Replica().Tick())
		h.payments += c.payments
	}
	h.add(worlds, seen)
}

// add checks the world that a life has started with, and carries on from there.
func (h *history) add(life []world, seen uint64) {
	if len(life) == 0 {
		return
	}
	first := life[0]
	if h.worlds != nil {
		h.restarts++
		if first.Tick >= uint64(len(h.worlds)) || first != h.worlds[first.Tick] {
			h.t.Fatalf("restart %d came to a world that never was: %+v", h.restarts, first)
		}
		loss := int(h.seen) - int(first.Tick)
		if h.worstLoss = max(h.worstLoss, loss); loss > tickRate {
			h.t.Errorf("restart %d came to tick %d, and a client had seen tick %d", h.restarts, first.Tick, h.seen)
		}
	}
	h.worlds, h.seen = append(h.worlds[:first.Tick], life...), seen
}

// A customer is a real client that pays twice in every tick.
type customer struct {
	*client.Client
	conn     transport.Conn
	payments int // that the server has confirmed
}

func (c *customer) join(ctx context.Context, url string) (err error) {
	dial := func(ctx context.Context, url transport.URL) (_ transport.Conn, err error) {
		c.conn, err = quic.Dial(ctx, url)
		return c.conn, err
	}
	c.Client, err = client.Join(ctx, dial, url, client.Config{Name: "customer", ReconnectFor: -1, Logger: slog.New(slog.DiscardHandler)})
	return err
}

func (c *customer) play(ctx context.Context) {
	count := func(err error) {
		if err == nil {
			c.payments++
		}
	}
	// An error here is the server's death, which is the point.
	for c.Next(ctx) == nil {
		_ = c.Send("pay", map[string]any{"amount": 3}, count)
		_ = c.Send("pay", map[string]any{"amount": 70}, count)
	}
	_ = c.Poll()
	c.conn.Abort() // or Close would wait for an answer
	c.Close()
}
