package client_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
	"github.com/tickwire/tickwire/systems"
)

func withData(dir string) func(*tickwire.ServerConfig) {
	return func(c *tickwire.ServerConfig) { c.Data = dir }
}

func (s *server) restart(game *tickwire.Game) {
	s.T.Helper()
	testkit.NoError(s.T, s.Stop())
	time.Sleep(time.Second)
	testkit.NoError(s.T, s.Start(game))
}

func (s *server) savePath(room, file string) string {
	return filepath.Join(s.Config.Data, "room-"+room, file)
}

func (s *server) wantLogged(text string, want int) {
	s.T.Helper()
	if got := s.Log.Count(text); got != want {
		s.T.Errorf("%q is logged %d times, want %d", text, got, want)
	}
}

// visit adds to a room's count, and leaves.
func (s *server) visit(room string, n int) {
	s.T.Helper()
	p := s.joinRoom(room, guest)
	p.add(n)
	p.Close()
}

// comesBack waits for the next reconnection, which has to bring the same player.
func (p *player) comesBack() {
	p.t.Helper()
	was, before := p.Player(), p.Stats().Reconnects
	p.until(func() bool { return p.Stats().Reconnects > before })
	if p.ticks(1); p.Player() != was || slices.Contains(p.statuses, client.Rejoined) {
		p.t.Errorf("player %d is back as %d, after %v", was, p.Player(), p.statuses)
	}
}

func TestARestartKeepsRoomsAndTheirPlayers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame+`
			World:OnStart(function() print("start " .. Room.Name) end)
			World:OnLoad(function() print("load " .. Room.Name) end)
			Events:OnAdded("Counter", function() print("added " .. Room.Name) end)`)
		s := serve(t, game, withData(t.TempDir()))
		inMain, inAttic := s.join(guest), s.joinRoom("attic", guest)
		inMain.add(3)
		inAttic.add(4)
		inAttic.do("door", map[string]any{"open": false})
		tick := inAttic.Replica().Tick()
		s.restart(game)
		inMain.comesBack()
		inAttic.comesBack()
		inMain.wantCount(3)
		inAttic.wantCount(4)
		if now := inAttic.Replica().Tick(); now <= tick || now > tick+5 {
			t.Errorf("the room has stopped at tick %d, and is at %d", tick, now)
		}
		s.refusesRoom("attic", client.CodeRefused, systems.ErrRoomNotOpen.Error())
		for text, want := range map[string]int{"start attic": 1, "added attic": 1, "load attic": 2, "afterCrash=false": 2} {
			s.wantLogged(text, want)
		}
	})
}

func TestCommandsRunExactlyOnceAcrossCleanStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame)
		s := serve(t, game, withData(t.TempDir()))
		p := s.joinRoom("attic", guest)
		var added, refused []*error
		send := func() {
			added, refused = append(added, p.send("add", nil)), append(refused, p.send("add", map[string]any{"n": -1}))
		}
		// The stop finds commands on their way, ones whose outcome is, and ones that were lost.
		for _, filters := range [][2]filter{{nil, nil}, {lose, nil}, {nil, lose}} {
			p.tamper(filters[0], filters[1])
			send()
			time.Sleep(100 * time.Millisecond)
			send()
			testkit.NoError(t, s.Stop())
			send()
			synctest.Wait()
			p.tamper(nil, nil)
			testkit.NoError(t, s.Start(game))
			p.comesBack()
			p.settle()
			p.wantCount(len(added))
		}
		for i := range added {
			if *added[i] != nil || !errors.Is(*refused[i], client.Refusal("only upwards")) {
				t.Errorf("pair %d: %v and %v", i, *added[i], *refused[i])
			}
		}
	})
}

func TestAModuleComesBackAfterARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame)
		game.Settings.Uploads = "any"
		s := serve(t, game, withData(t.TempDir()))
		helper, err := module.LoadFS(fstest.MapFS{
			"module.json":     {Data: []byte(`{"Name": "helper", "IsReflex": true}`)},
			module.MainFile:   {},
			module.ServerFile: {Data: []byte(`print("on the server")`)},
		}, "helper")
		testkit.NoError(t, err)
		host := frontend.NewHeadless(frontend.HeadlessConfig{})
		p := s.joinRoom("attic", client.Config{Host: host})
		testkit.NoError(t, p.Modules().Add(helper, nil))
		starts := func() int { return strings.Count(strings.Join(host.Console(), "\n"), "on the server") }
		p.ticks(30)
		s.restart(game)
		p.comesBack()
		if p.ticks(60); starts() != 2 {
			t.Errorf("the console has %q", host.Console())
		}
	})
}

func TestARoomThatStoodEmptyComesBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame+`define("later", {}, function() Commands:Send("add", { n = 100 }, { delay = 3 }) end)`)
		s := serve(t, game, withData(t.TempDir()), stopsSoon)
		p := s.joinRoom("attic", guest)
		p.add(5)
		p.do("later", nil)
		p.Close()
		time.Sleep(5 * time.Second)
		s.wantRooms("main")
		p = s.joinRoom("attic", guest)
		p.ticks(50)
		p.wantCount(5) // the room's time stood still
		p.ticks(15)
		p.wantCount(105)
	})
}

func stopsSoon(c *tickwire.ServerConfig) { c.EmptyRoomTimeout = time.Second }

func TestClosingARoomDropsItsSave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame)
		s := serve(t, game, withData(t.TempDir()))
		for _, room := range []string{"main", "attic"} {
			p := s.joinRoom(room, guest)
			p.add(5)
			p.ticks(45)
			_, err := os.Stat(s.savePath(room, "previous.save"))
			testkit.NoError(t, err)
			p.send("finish", nil)
			wantFarewell(t, p.end(), client.CodeShutdown, "game over")
			if _, err := os.Stat(s.savePath(room, "")); !errors.Is(err, os.ErrNotExist) {
				t.Errorf("the folder of %s: %v", room, err)
			}
		}
		s.restart(game)
		s.join(guest).wantCount(0)
		s.joinRoom("attic", guest).wantCount(0)
	})
}

func TestAFailedRoomGoesBackToItsSave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, sabotagedGame(t), withData(t.TempDir()))
		p := s.joinRoom("attic", guest)
		p.add(5)
		p.ticks(30)
		fatal := p.send("add", map[string]any{"n": 8})
		p.comesBack()
		if p.wantCount(5); !errors.Is(*fatal, client.ErrOutcomeUnknown) {
			t.Errorf("the outcome is %v", *fatal)
		}
		p.add(1)
		p.wantCount(6)
		s.wantLogged("afterCrash=true", 1)
	})
}

func TestADamagedSaveGivesThePreviousOneOrAClearError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame)
		s := serve(t, game, withData(t.TempDir()))
		damage := func(room string, files ...string) {
			for _, file := range files {
				testkit.NoError(t, os.Truncate(s.savePath(room, file), 40))
			}
		}
		s.visit("attic", 5)
		s.visit("cellar", 5)
		time.Sleep(2 * time.Second)
		testkit.NoError(t, s.Stop())
		damage("attic", "newest.save")
		damage("cellar", "newest.save", "previous.save")
		testkit.NoError(t, s.Start(game))
		s.joinRoom("attic", guest).wantCount(5)
		s.wantLogged("goes back to the one before", 1)
		s.refusesRoom("cellar", client.CodeRefused, "the room cannot start")
		s.wantLogged("there is no good save", 2) // at the start, and at the join

		testkit.NoError(t, s.Stop())
		damage("main", "newest.save", "previous.save")
		for range 2 { // the first attempt has freed the folder, and has not replaced the saves
			testkit.ErrorContains(t, s.Start(game), s.savePath("main", "newest.save"), "damaged", "restore")
		}
	})
}

func TestARoomThatCannotBeSavedStaysInMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, roomsGame), withData(t.TempDir()), stopsSoon)
		block := func(room string) {
			synctest.Wait()
			testkit.NoError(t, os.MkdirAll(filepath.Join(s.savePath(room, "draft.tmp"), "in-the-way"), 0o700))
		}
		s.visit("attic", 5)
		block("attic")
		time.Sleep(3 * time.Second)
		s.wantRooms("attic", "main")
		s.wantLogged("cannot be saved", 1)
		testkit.NoError(t, os.RemoveAll(s.savePath("attic", "draft.tmp")))
		time.Sleep(2 * time.Second)
		s.wantRooms("main")
		s.wantLogged("being saved again", 1)
		s.joinRoom("attic", guest).wantCount(5)
		block("attic")
		testkit.ErrorContains(t, s.Stop(), "saving room attic")
	})
}

func TestAChangeThatWouldLoseDataNeedsConsent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, roomsGame+`
			World:Component("Gold", { coins = "int" })
			World:OnStart(function() World:Spawn({ Gold = { coins = 9 } }) end)`), withData(t.TempDir()))
		p := s.join(guest)
		p.add(5)
		testkit.NoError(t, s.Stop())
		poorer := testgame.Lua(t, roomsGame)
		testkit.ErrorContains(t, s.Start(poorer), "room main", "Gold is no longer declared", "--allow-data-loss")
		s.Config.AllowDataLoss = true
		testkit.NoError(t, s.Start(poorer))
		p.comesBack()
		p.wantCount(5)
		s.wantLogged("saved data is dropped", 1)
		s.wantLogged("afterCrash=false", 1)
	})
}

func TestTwoServersCannotShareAFolder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame)
		first := serve(t, game, withData(t.TempDir()))
		second := &server{&testgame.Server{T: t, Config: first.Config}}
		testkit.ErrorContains(t, second.Start(game), first.Config.Data, "another server is using it")
		first.visit("main", 5)
		testkit.NoError(t, first.Stop())
		testkit.NoError(t, second.Start(game))
		second.join(guest).wantCount(5)
	})
}

func TestAFullQuotaRefusesOnlyNewRooms(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame+`
			World:Component("Noise", { values = "double[]" })
			World:OnStart(function()
			  if Room.Name ~= "big" then return end
			  local values = {}
			  for i = 1, 50000 do values[i] = math.random() end
			  for _ = 1, 3 do World:Spawn({ Noise = { values = values } }) end
			end)`)
		s := serve(t, game, withData(t.TempDir()), stopsSoon, func(c *tickwire.ServerConfig) { c.DataQuotaMiB = 1 })
		s.visit("big", 1)
		s.visit("small", 5) // a running room does not count
		time.Sleep(2 * time.Second)
		for i := range 3 {
			s.refusesRoom(fmt.Sprint("new", i), client.CodeRefused, "no room for more saves")
		}
		s.wantLogged("the quota is 1048576", 1)
		s.restart(game)
		s.refusesRoom("new", client.CodeRefused, "no room for more saves")
		s.joinRoom("small", guest).wantCount(5)
		big := s.joinRoom("big", guest)
		big.send("finish", nil)
		wantFarewell(t, big.end(), client.CodeShutdown, "game over")
		time.Sleep(time.Second)
		s.joinRoom("new", guest)
	})
}

func TestAnExpiredTokenResumesInARoomThatIsOnlySaved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serveJWT(t, true, withData(t.TempDir()))
		config := signedIn(t, "u1")
		config.ReconnectFor = time.Hour
		p := s.joinRoom("attic", config)
		testkit.NoError(t, s.Stop())
		time.Sleep(2 * time.Minute)
		testkit.NoError(t, s.Start(testgame.Lua(t, identityGame)))
		s.turnsAway(config, client.CodeSignIn, "has expired")
		p.comesBack()
		p.wantIdentity("u1")
	})
}

type Bag struct{ Items []string }

func (p *player) items() (items []string) {
	for _, bag := range ecs.NewQuery1[Bag](p.World()).All() {
		items = append(items, bag.Items...)
	}
	return items
}

func TestAKeptPlayerFindsItsInventoryAfterAStopAndARestart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, `
			World:Component("Bag", { items = "string[]" })
			Players:OnJoin(function(player) World:Spawn({ NetComponent = { to = "owner" }, Bag = {}, Owner = { player = player } }) end)
			Commands:Define("take", { from = "player", params = { item = "string" }, run = function(params, player)
			  for _, bag in player:Owned("Bag") do table.insert(bag.items, params.item) end
			end })`)
		game.Settings.KeepPlayers = true
		s := serve(t, game, withData(t.TempDir()), stopsSoon, withSignIn(checkJWT(t, false)))
		inventories, ids := map[string][]string{"ada": {"sword", "lamp"}, "bob": {"rope"}}, map[string]ecs.Entity{}
		for who, items := range inventories {
			p := s.joinRoom("dungeon", signedIn(t, who))
			for _, item := range items {
				p.do("take", map[string]any{"item": item})
			}
			ids[who] = p.Player()
			p.Close()
		}
		time.Sleep(2 * time.Second)
		s.wantRooms("main")
		s.restart(game)
		for who, items := range inventories {
			if p := s.joinRoom("dungeon", signedIn(t, who)); p.Player() != ids[who] || !slices.Equal(p.items(), items) {
				t.Errorf("%s is player %d with %q, and was %d with %q", who, p.Player(), p.items(), ids[who], items)
			}
		}
		if stranger, elsewhere := s.joinRoom("dungeon", signedIn(t, "eve")), s.join(signedIn(t, "ada")); len(stranger.items())+len(elsewhere.items()) > 0 {
			t.Errorf("a stranger has %q, and ada in another room %q", stranger.items(), elsewhere.items())
		}
	})
}
