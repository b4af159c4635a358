package inspector_test

import (
	"fmt"
	"math"
	"net/url"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/server/inspector/probe"
)

func TestSearch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, vault(t), tickwire.ServerConfig{})
		ann := s.join("Ann").Player()
		s.join("Zoë")
		for search, want := range map[string]int{
			"": 6, "chest": 2, "ZOË": 2, "oak zoë": 1, "sesame": 2, fmt.Sprint("#", ann): 1, "nothing": 0,
			"gold=5": 2, "gold=50": 0, "Chest.gold=5": 2, "Key.gold=5": 0, "teeth=9": 2, fmt.Sprint("owner.player=", ann): 1,
		} {
			if got := s.find("search=" + url.QueryEscape(search)); len(got) != want {
				t.Errorf("%q finds %d entities, want %d", search, len(got), want)
			}
		}
		if got := s.find("store=players&search=ann"); len(got) != 1 || got[0].ID != ann {
			t.Errorf("in one store: got %v", got)
		}
	})
}

func TestSearchTakesValuesAsThePageShowsThem(t *testing.T) {
	type Purse struct {
		Amount, Odd float64
		Weight      float32
		Coins       int32
		Label       string
		Self        ecs.Entity
	}
	synctest.Test(t, func(t *testing.T) {
		var purse ecs.Entity
		game := tickwire.New("purse")
		game.Setup(func(room *tickwire.Room) (err error) {
			if purse, err = room.World().Spawn(nil); err != nil {
				return err
			}
			return room.World().Add(purse, Purse{Amount: 1e6, Odd: math.Inf(-1), Weight: 1.2345, Coins: 7, Label: "red", Self: purse})
		})
		s := serve(t, game, tickwire.ServerConfig{})
		s.join("Ann")
		for search, want := range map[string]int{
			"amount=1000000": 1, "amount=1e+06": 1, "amount=1000001": 0, "amount=many": 0, "odd=-Infinity": 1, "odd=NaN": 0,
			"weight=1.2345": 1, "weight=1.23": 1, "weight=1.2": 0, "coins=7.0": 1, `label="red"`: 1,
			fmt.Sprintf("self=#%d", purse): 1, fmt.Sprintf("self=#%d", purse+1): 0,
		} {
			if got := s.find("search=" + url.QueryEscape(search)); len(got) != want {
				t.Errorf("%q finds %d entities, want %d", search, len(got), want)
			}
		}
	})
}

func TestListCutsLongValuesAndTheEntityHasThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, vault(t), tickwire.ServerConfig{})
		s.join("Ann")
		key := s.find("search=key")[0]
		whole := get[entity](s, fmt.Sprint("/entities/", key.ID))
		if got := fmt.Sprint(key.Components["Key"]["teeth"], whole.Components["Key"]["teeth"]); got != "[1 2 3 4 5 6 … 3 more] [1 2 3 4 5 6 7 8 9]" {
			t.Errorf("got %s", got)
		}
	})
}

func TestPlayersViewHasOnlyWhatItIsSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, vault(t), tickwire.ServerConfig{})
		ann, bob := s.join("Ann"), s.join("Bob")
		s.play(time.Second, ann, bob)
		asAnn := fmt.Sprint("player=", ann.Player())
		seen := s.find(asAnn)
		if len(seen) != ann.World().Len() {
			t.Errorf("the inspector lists %d entities, and the client has %d", len(seen), ann.World().Len())
		}
		var chests []map[string]any
		for _, e := range seen {
			if !ann.World().Alive(e.ID) {
				t.Errorf("the client does not have %v", e)
			}
			if chest := e.Components["Chest"]; chest != nil {
				chests = append(chests, chest)
			}
		}
		if got, want := fmt.Sprint(chests), "[map[gold:5 key:<nil> label:Oak of Ann] map[key:<nil> label:Oak of Bob]]"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		for search, want := range map[string]int{"sesame": 0, "gold%3D5": 1, "key%3Dnull": 2} {
			if got := s.find(asAnn + "&search=" + search); len(got) != want {
				t.Errorf("%s finds %d entities, want %d", search, len(got), want)
			}
		}
	})
}

type Pebble struct{ Mark string }

// quarry has n pebbles, of which the last is marked.
func quarry(n int) *tickwire.Game {
	game := tickwire.New("quarry")
	game.Setup(func(room *tickwire.Room) error {
		world := room.World()
		pebble, err := world.NewTemplate("", Pebble{Mark: "granite"})
		if err != nil {
			return err
		}
		return world.SpawnBatch(pebble, n, func(b ecs.Batch) { ecs.NewMap[Pebble](world).Batch(b)[n-1].Mark = "gold" })
	})
	return game
}

func TestPagesHoldEachEntityOnce(t *testing.T) {
	for _, n := range []int{2 * probe.PageSize, 2*probe.PageSize + 1} {
		synctest.Test(t, func(t *testing.T) {
			s := serve(t, quarry(n), tickwire.ServerConfig{})
			listed, last := 0, ecs.None
			for from, more := uint32(0), true; more; more = from != 0 {
				p := get[page](s, fmt.Sprint("/entities?from=", from))
				if len(p.Entities) != min(n-listed, probe.PageSize) || len(p.Entities) == 0 || p.Entities[0].ID <= last {
					t.Fatalf("after %d of %d entities, got %v", listed, n, p)
				}
				listed, last, from = listed+len(p.Entities), p.Entities[len(p.Entities)-1].ID, p.Next
			}
			if listed != n {
				t.Errorf("%d of %d entities were listed", listed, n)
			}
		})
	}
}

func TestSearchReachesTheEndOfALargeWorldInManyVisits(t *testing.T) {
	const n = 50_000
	synctest.Test(t, func(t *testing.T) {
		if got := serve(t, quarry(n), tickwire.ServerConfig{}).find("search=gold"); len(got) != 1 || got[0].ID != n {
			t.Errorf("got %v", got)
		}
		p, _ := probed(t, quarry(n))
		var first probe.Page
		if complete, err := p.Scan(probe.Selection{Search: probe.ParseSearch("gold")}, &first); complete || err != nil || first.Next > n/2 {
			t.Errorf("one visit went on to index %d; error %v", first.Next, err)
		}
	})
}

// BenchmarkSearch reports how long a search keeps a room of a million entities from ticking.
func BenchmarkSearch(b *testing.B) {
	p, _ := probed(b, quarry(1_000_000))
	visits := 0
	for b.Loop() {
		var page probe.Page
		for complete := false; !complete; visits++ {
			complete, _ = p.Scan(probe.Selection{Search: probe.ParseSearch("gold")}, &page)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(visits), "µs/visit")
}
