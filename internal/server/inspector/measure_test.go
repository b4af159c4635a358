package inspector_test

import (
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/server/inspector/probe"
	"github.com/tickwire/tickwire/internal/testkit/race"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
)

// probed returns a room that the test ticks by hand.
func probed(t testing.TB, game *tickwire.Game) (*probe.Probe, func()) {
	t.Helper()
	room, err := game.NewRoom(tickwire.RoomConfig{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(room.Release)
	replicator := netsync.New(room, netsync.Config{MaxLag: time.Hour})
	p, link := probe.New(room, replicator), replicator.Lobby.Open(netsync.Request{Name: "Ann"})
	return p, func() {
		_ = room.Tick()
		p.Ticked()
		_, _ = link.Drain(func([]byte) error { return nil })
	}
}

type Noise struct{ Level int32 }

// noisy has 100 entities whose Noise is 16 new random bits in each tick.
func noisy() *tickwire.Game {
	game := tickwire.New("noisy")
	game.Setup(func(room *tickwire.Room) error {
		noise := ecs.NewQuery1[Noise](room.World())
		for range 100 {
			if _, err := room.World().Spawn(nil, Noise{}, components.NetComponent{}); err != nil {
				return err
			}
		}
		return room.AddSystem(systems.Func("hiss", func(*systems.Tick) error {
			for table := range noise.Tables() {
				for i := range table.Columns() {
					table.Columns()[i].Level = room.Rand().Int32N(1 << 16)
				}
			}
			return nil
		}))
	})
	return game
}

func TestTrafficAddsUpToWhatClientsGet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, noisy(), tickwire.ServerConfig{})
		ann, bob := s.join("Ann"), s.join("Bob")
		s.play(time.Second, ann, bob)
		if first := get[probe.Traffic](s, "/traffic"); first.Seconds != 0 {
			t.Errorf("something was measured before anyone looked: %+v", first)
		}
		before := ann.Stats().Bytes
		s.play(2*time.Second, ann, bob)
		traffic := get[probe.Traffic](s, "/traffic")
		if len(traffic.Clients) != 2 || len(traffic.Components) != 1 || traffic.Components[0].Name != "Noise" {
			t.Fatalf("got %+v", traffic)
		}
		toAnn, got := traffic.Clients[0], float64(ann.Stats().Bytes-before)
		if toAnn.Name != "Ann" || math.Abs(toAnn.Sent*traffic.Seconds-got) > 1 || toAnn.Received == 0 {
			t.Errorf("%+v over %v s, and the client got %v bytes", toAnn, traffic.Seconds, got)
		}
		if share := traffic.Components[0].Sent / (toAnn.Sent + traffic.Clients[1].Sent); share < 0.9 || share > 1 {
			t.Errorf("the one busy component has %.2f of the bytes", share)
		}
	})
}

func TestTrafficIsRecentAfterAStayInAnotherView(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, vault(t), tickwire.ServerConfig{})
		ann := s.join("Ann")
		get[probe.Traffic](s, "/traffic")
		for range 12 {
			s.play(time.Second, ann)
			get[probe.Overview](s, "")
		}
		if span := get[probe.Traffic](s, "/traffic").Seconds; span < 2 || span > 4.5 {
			t.Errorf("the rates cover %v s", span)
		}
	})
}

func TestLagIsWhatAClientHasNotAcknowledged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, vault(t), tickwire.ServerConfig{})
		ann := s.join("Ann")
		s.join("Idle")
		s.play(2*time.Second, ann)
		players := get[probe.Overview](s, "").Players
		if len(players) != 2 || players[0].LagMS > 350 || players[1].LagMS < 1900 || !players[1].Connected || players[0].BytesSent == 0 {
			t.Errorf("got %+v", players)
		}
	})
}

func TestTicksAreTimedBySystemWhileSomeoneLooks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := tickwire.New("slow")
		game.Setup(func(room *tickwire.Room) error {
			return room.AddSystem(systems.Func("nap", func(tick *systems.Tick) error {
				time.Sleep(time.Duration(tick.Number) * time.Microsecond)
				return nil
			}))
		})
		p, tick := probed(t, game)
		p.Ticks()
		for range 250 {
			tick()
		}
		ticks := p.Ticks()
		nap := slices.Index(ticks.Steps, "nap")
		if ticks.Last != 250 || len(ticks.Microseconds) != 240 || ticks.Microseconds[0][nap] != 11 || ticks.Microseconds[239][nap] != 250 {
			t.Errorf("got %+v", ticks)
		}
		time.Sleep(time.Minute)
		tick()
		tick()
		if ticks := p.Ticks(); len(ticks.Microseconds) != 1 {
			t.Errorf("after a minute without a look, got %d ticks of %v", len(ticks.Microseconds), ticks.Steps)
		}
	})
}

func TestMeasuredTickAllocatesNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	p, tick := probed(t, noisy())
	p.Traffic()
	for range 100 {
		tick()
	}
	if n := testing.AllocsPerRun(100, tick); n != 0 || len(p.Traffic().Components) == 0 {
		t.Errorf("%v allocations a tick, measuring %+v", n, p.Traffic())
	}
}
