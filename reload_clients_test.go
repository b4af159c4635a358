package tickwire_test

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
)

// An audience is real clients of an edited game, whose ticks the test makes.
type audience struct {
	*edited
	clients  []*client.Client
	stats    netsync.Stats
	statuses []client.Status // since all have joined
}

func gather(e *edited, count int) *audience {
	a := &audience{edited: e}
	listener, replicator := transport.NewMemoryListener(), netsync.New(e.Room, netsync.Config{Stats: &a.stats})
	var serving sync.WaitGroup
	e.t.Cleanup(func() { replicator.Close("done"); listener.Close(); serving.Wait() })
	for range count {
		serving.Go(func() {
			if conn, err := listener.Accept(e.t.Context()); err == nil {
				if request, err := netsync.ReadRequest(conn); err == nil {
					replicator.Lobby.Open(request).Serve(conn)
				}
			}
		})
		var joining sync.WaitGroup
		var c *client.Client
		var err error
		joining.Go(func() {
			config := client.Config{Name: "p", OnStatus: func(s client.Status) { a.statuses = append(a.statuses, s) }}
			c, err = client.Join(e.t.Context(), listener.Dial, "tickwire://memory/main", config)
		})
		a.step()
		joining.Wait()
		testkit.NoError(e.t, err)
		e.t.Cleanup(c.Close)
		a.clients = append(a.clients, c)
	}
	a.step()
	a.statuses = nil
	return a
}

// step runs a tick, and holds each replica against the server.
func (a *audience) step() {
	a.t.Helper()
	time.Sleep(time.Second / 30)
	synctest.Wait()
	a.tick()
	synctest.Wait()
	for _, c := range a.clients {
		testkit.NoError(a.t, c.Poll())
		testkit.NoError(a.t, stepclient.Compare(a.Room, c.Player(), c.Replica()))
	}
}

// edition is the n-th form of a game. Each Lua state holds about a megabyte, so that a lost one shows.
func edition(n int) files {
	fields := []string{`ticks = "int"`, `pokes = "int"`, `echoes = "int"`, `loads = "int"`}
	fields = append(fields[n%4:], fields[:n%4]...)
	for extra := range n / 25 {
		fields = append(fields, fmt.Sprintf(`extra%d = { type = "int", default = %d }`, extra, extra+1))
	}
	passing := ""
	if n%3 == 0 {
		passing = fmt.Sprintf(`World:Component("Passing", { f%d = "int" })`, n)
	}
	return files{"game.lua": fmt.Sprintf(`
World:Component("Tally", { %s })
World:Component("Secret", { level = { type = "%s", precision = %v, send = "%s" },
  mood = { type = "enum", values = { "m%d", "calm", "wild" }, default = "calm" } })
%s
local ballast = ("x"):rep(1000000) .. "y"
local function count(field) local tally = World:First("Tally").Tally tally[field] = tally[field] + 1 end
World:OnStart(function() World:Spawn({ NetComponent = {}, Tally = {} }) end)
World:OnLoad(function() count("loads") end)
Players:OnJoin(function(player) player:Add("Secret", { level = player.id }) end)
World:System("tick", { run = function()
  count("ticks")
  local old = World:First("Shape")
  if old and #ballast > 0 then old:Despawn() end
  World:Spawn("spark")
end })
Commands:Define("poke", { from = "player", run = function() count("pokes") Commands:Send("echo", {}, { delay = 0.2 }) end })
Commands:Define("echo", { run = function() count("echoes") end })`,
		strings.Join(fields, ", "), []string{"float", "double"}[n%2], []float64{0, 0.1, 0.5}[n%3], []string{"all", "owner", "never"}[n/2%3], n, passing),
		"assets/spark.json": fmt.Sprintf(`{"components": {"NetComponent": {}, "Shape": {"size": %d}}}`, n+1),
	}
}

func brokenEdition(n int) files {
	changes := edition(n)
	swap := [][2]string{
		{"World:OnStart(", "World:OnStart(("},
		{`pokes = "int"`, `pokes = "string"`},
		{`"calm", "wild" }, default = "calm"`, `"wild" }`},
		{`Define("echo"`, `Define("other"`},
		{`"tick", {`, `"tick", { after = "tick",`},
		{`count("loads")`, `count("lodes")`},
		{`"size"`, `"sighs"`},
	}[n%7]
	for name, text := range changes {
		changes[name] = strings.Replace(text, swap[0], swap[1], 1)
	}
	return changes
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only demotes what pools hold
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestTwoHundredReloadsUnderClientsLoseNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const reloads, players = 200, 3
		a := gather(edit(t, edition(0)), players)
		var heap int64
		var goroutines, answered int
		for n := 1; n <= reloads; n++ {
			for _, c := range a.clients {
				testkit.NoError(t, c.Send("poke", nil, func(err error) { testkit.NoError(t, err); answered++ }))
			}
			a.save(edition(n))
			a.step()
			a.refuse(brokenEdition(n))
			a.step()
			if n == 20 {
				heap, goroutines = liveHeap(), runtime.NumGoroutine()
			}
		}
		if grown := liveHeap() - heap; grown > 512<<10 {
			t.Errorf("the live heap grew by %d bytes", grown)
		}
		if now := runtime.NumGoroutine(); now > goroutines {
			t.Errorf("there were %d goroutines, and are %d", goroutines, now)
		}
		for range 10 {
			a.step()
		}
		testkit.Contains(t, a.dump(), fmt.Sprintf(`"ticks": %d, "pokes": %d, "echoes": %[2]d, "loads": %d, "extra0": 1,`, a.Now().Number, reloads*players, reloads+1))
		if answered != reloads*players || len(a.statuses) > 0 || a.Seated() != players {
			t.Errorf("%d answers, %d players, and the connections went through %v", answered, a.Seated(), a.statuses)
		}
	})
}

func TestOnlyANewSchemaCostsAKeyframe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := gather(edit(t, edition(0)), 1)
		c := a.clients[0]
		keyframes := a.stats.Keyframes.Load()
		a.save(script(edition(0)["game.lua"] + ` World:System("more", { run = function() end })`))
		if a.step(); a.stats.Keyframes.Load() != keyframes {
			t.Error("new rules alone caused a keyframe")
		}
		a.save(edition(100))
		if a.step(); a.stats.Keyframes.Load() != keyframes+1 {
			t.Error("new fields caused no keyframe")
		}
		tally, err := c.World().Component("Tally")
		testkit.NoError(t, err)
		extra, err := tally.Schema().Field("extra3")
		testkit.NoError(t, err)
		if got := c.World().Get(c.World().Query(ecs.Filter{With: []*ecs.Component{tally}}).First(), tally).Get(extra); got != int32(4) {
			t.Errorf("the client has %v in the new field, want its default", got)
		}
	})
}
