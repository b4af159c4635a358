package client_test

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/bots/summary"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/testkit/testnet"
	"github.com/tickwire/tickwire/netsync/transport"
)

// jostlingGame sends about 58 bytes a second for each of its objects. Its one command does nothing, and every
// tenth tick has a notification.
func jostlingGame(objects string) string {
	return `Commands:Define("poke", { from = "player", run = function() end })
World:System("chime", { every = 10, run = function() Players:Notify("chime") end })
World:OnStart(function() for _ = 1, ` + objects + ` do World:Spawn({ NetComponent = {}, Position = {} }) end end)
World:System("jostle", { query = "Position", each = function(p) p.x, p.y = p.x + math.random() - 0.5, p.y + math.random() - 0.5 end })`
}

// A feel is what a player has met on a line. The lists are sorted.
type feel struct {
	gaps      []time.Duration // between two updates
	staleness []time.Duration // the age of the replica just before each update
	commands  []time.Duration // from sending a command to its outcome
}

// A feeler is a client over QUIC that measures its line.
type feeler struct {
	*client.Client
	t     *testing.T
	line  *testnet.Line
	start time.Time // when the room began to tick
}

func joinFeeler(t *testing.T, script string, link transport.Link) *feeler {
	network := testnet.New(link.Seed)
	listener := testkit.Must(network.Listen())
	f := &feeler{t: t, line: network.NewLine(link), start: time.Now()}
	serve(t, testgame.Lua(t, script), func(c *tickwire.ServerConfig) { c.Listener, c.Seed = listener, &link.Seed })
	url := transport.URL{Host: listener.Addr().String(), Room: transport.DefaultRoom, Pin: listener.Pin()}
	f.Client = testkit.Must(client.Join(t.Context(), f.line.Dial, url.String(), client.Config{}))
	t.Cleanup(func() { f.Close() })
	return f
}

// play sends a command every 200 ms for a while.
func (f *feeler) play(d time.Duration) (met feel) {
	ctx, cancel := context.WithTimeout(f.t.Context(), d)
	defer cancel()
	var answered []time.Duration
	for last, pokeAt := time.Now(), time.Now(); ctx.Err() == nil; {
		if sentAt := time.Now(); !sentAt.Before(pokeAt) {
			pokeAt = sentAt.Add(200 * time.Millisecond)
			testkit.NoError(f.t, f.Send("poke", nil, func(err error) {
				if err == nil { // The last commands are still under way when the client closes.
					answered = append(answered, time.Since(sentAt))
				}
			}))
		}
		shown := f.Replica().Tick()
		wait, stop := context.WithDeadline(ctx, pokeAt)
		if err := f.Next(wait); wait.Err() == nil {
			testkit.NoError(f.t, err)
		}
		if stop(); f.Replica().Tick() != shown {
			met.gaps, last = append(met.gaps, time.Since(last)), time.Now()
			met.staleness = append(met.staleness, time.Since(f.start)-time.Duration(shown)*time.Second/30)
		}
	}
	met.commands = answered
	slices.Sort(met.gaps)
	return met
}

func TestLossSeldomHoldsUpTicksOrCommands(t *testing.T) {
	for loss, allowed := range map[float64]float64{0.02: 0.003, 0.05: 0.006} {
		synctest.Test(t, func(t *testing.T) {
			link := badLine
			link.Loss = loss
			met := joinFeeler(t, jostlingGame("100"), link).play(150 * time.Second)
			short, _ := slices.BinarySearch(met.gaps, 100*time.Millisecond+1)
			long, command := float64(len(met.gaps)-short)/(30*150), summary.Percentile(met.commands, 99)
			t.Logf("at %v%% loss, %.2f%% of the gaps are over 100 ms, and a command's p99 is %v", 100*loss, 100*long, command)
			// QUIC does not repeat a run exactly, and a few more unlucky commands would decide the p99.
			if long > allowed || summary.Percentile(met.commands, 97) > 300*time.Millisecond {
				t.Error("that is too slow")
			}
		})
	}
}

func TestASlowLineGetsFewerUpdatesThatAreFresh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := transport.Link{Lag: badLine.Lag, Jitter: badLine.Jitter, BytesPerSecond: 20_000}
		fast := transport.Link{Lag: badLine.Lag, Jitter: badLine.Jitter}
		f := joinFeeler(t, jostlingGame("1100"), slow)
		for _, phase := range []struct {
			name           string
			link           transport.Link
			lasts          time.Duration
			stale, command time.Duration // the worst staleness and the median command that are allowed
		}{
			{"slow from the start", slow, 20 * time.Second, 1700 * time.Millisecond, time.Second},
			{"recovering", fast, 4 * time.Second, 1700 * time.Millisecond, time.Second},
			{"recovered", fast, 3 * time.Second, 200 * time.Millisecond, 250 * time.Millisecond},
			// What was sent at the old speed has to drain first. QUIC does not repeat a run exactly: this takes 2 to 4 s.
			{"slowing down", slow, 8 * time.Second, 6 * time.Second, 2 * time.Second},
			{"slow again", slow, 8 * time.Second, 1700 * time.Millisecond, time.Second},
		} {
			f.line.Set(phase.link)
			met := f.play(phase.lasts)
			stale, command := summary.Percentile(met.staleness, 100), summary.Percentile(met.commands, 50)
			t.Logf("%s: %d updates, the worst staleness is %v, and a command's p50 is %v", phase.name, len(met.gaps), stale, command)
			if stale > phase.stale || command > phase.command {
				t.Error("that is too slow")
			}
		}
		stats := f.Stats()
		testkit.DeepEqual(t, []uint64{stats.DroppedNotifications, uint64(stats.Mismatches), uint64(stats.Reconnects)}, []uint64{0, 0, 0})
	})
}
