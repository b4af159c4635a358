package client_test

import (
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/systems"
)

func namedGame(t *testing.T, name string) *tickwire.Game {
	game := testgame.Lua(t, roomsGame)
	game.Settings.Name = name
	return game
}

func TestAnotherGameIsRefusedAndARenamedOneTakesOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		farm, war := namedGame(t, "farm"), namedGame(t, "war")
		s := serve(t, farm, withData(t.TempDir()))
		s.visit("attic", 5)
		testkit.NoError(t, s.Stop())
		testkit.ErrorContains(t, s.Start(war), `room main: the save belongs to the game "farm", and this game is "war"`, `"name": "farm"`, `--renamed-from "farm"`)
		testkit.NoError(t, os.RemoveAll(s.savePath("main", "")))
		s.Config.RenamedFrom = "ranch"
		testkit.ErrorContains(t, s.Start(war), `room attic: the save belongs to the game "farm"`)
		if _, err := os.Stat(s.savePath("main", "")); err == nil {
			t.Error("the other game has left a save")
		}

		s.Config.RenamedFrom = "farm"
		testkit.NoError(t, s.Start(war))
		s.Config.RenamedFrom = "" // once is enough, even for a room that nobody has visited
		s.restart(war)
		s.joinRoom("attic", guest).wantCount(5)
		s.wantLogged("afterCrash=true", 0)
	})
}

func TestASaveThatIsCopiedInFromAnotherGameIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		farm, war := serve(t, namedGame(t, "farm"), withData(t.TempDir())), serve(t, namedGame(t, "war"), withData(t.TempDir()))
		farm.visit("attic", 5)
		testkit.NoError(t, farm.Stop())
		testkit.NoError(t, os.CopyFS(war.savePath("attic", ""), os.DirFS(farm.savePath("attic", ""))))
		war.restart(namedGame(t, "war"))
		war.wantLogged(`would not open" room=attic cause="the save belongs to`, 1)
		war.refusesRoom("attic", client.CodeRefused, "the room cannot start")
	})
}

const goldGame = roomsGame + `
World:Component("Gold", { coins = "int" })
World:OnStart(function() World:Spawn({ Gold = { coins = Room.Name:find(RICH) and 9 or 0 } }) end)`

func TestTheStartNamesEachRoomThatWouldNotOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, `local RICH = "vault"`+goldGame), withData(t.TempDir()))
		for _, room := range []string{"vault1", "vault2", "attic", "cellar"} {
			s.visit(room, 5)
		}
		testkit.NoError(t, s.Stop())
		testkit.NoError(t, os.RemoveAll(s.savePath("cellar", "previous.save")))
		testkit.NoError(t, os.Truncate(s.savePath("cellar", "newest.save"), 40))
		testkit.NoError(t, s.Start(testgame.Lua(t, roomsGame+`World:OnLoad(function() print("load " .. Room.Name) end)`)))
		for text, want := range map[string]int{"would not open": 3, `open" room=vault`: 2, `open" room=cellar`: 1, "load attic": 0} {
			s.wantLogged(text, want)
		}
		s.wantRooms("main")
		s.joinRoom("attic", guest).wantCount(5) // its Gold had only defaults
	})
}

func TestDroppedDataStaysInACopyOfTheSave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rich, poor := testgame.Lua(t, `local RICH = "a"`+goldGame), testgame.Lua(t, roomsGame)
		s := serve(t, rich, withData(t.TempDir()))
		s.visit("attic", 5)
		s.visit("shed", 5)
		testkit.NoError(t, s.Stop())
		before, err := os.ReadFile(s.savePath("attic", "newest.save"))
		testkit.NoError(t, err)
		testkit.ErrorContains(t, s.Start(poor), "room main", "Gold is no longer declared")
		s.wantLogged(`would not open" room=attic`, 1)

		s.Config.AllowDataLoss = true
		testkit.NoError(t, s.Start(poor))
		s.wantLogged(`will lose data when it is restored" room=attic`, 1)
		s.visit("attic", 1)
		s.visit("shed", 1)
		time.Sleep(3 * time.Second)
		s.wantLogged("stays in a copy", 2) // of main and attic
		if kept, err := os.ReadFile(s.savePath("attic", "before-loss-1.save")); err != nil || string(kept) != string(before) {
			t.Errorf("the copy is not the old save: %v", err)
		}
	})
}

func TestDataThatAStructDropsLateStaysInACopyToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		spawning := func(at uint64, value any) *tickwire.Game {
			game := testgame.Lua(t, roomsGame)
			game.Setup(func(room *tickwire.Room) error {
				return room.AddSystem(systems.Func("spawn", func(tick *systems.Tick) error {
					if tick.Number != at {
						return nil
					}
					return room.World().Add(room.World().Query(ecs.Filter{}).First(), value)
				}))
			})
			return game
		}
		type Chest struct{ Gold, Gems int32 }
		s := serve(t, spawning(1, Chest{1, 2}), withData(t.TempDir()), func(c *tickwire.ServerConfig) { c.AllowDataLoss = true })
		time.Sleep(time.Second)
		{
			type Chest struct{ Gold int32 }
			s.restart(spawning(120, Chest{3}))
		}
		time.Sleep(2 * time.Second)
		s.wantLogged("stays in a copy", 0)
		time.Sleep(2 * time.Second)
		s.wantLogged("stays in a copy", 1)
	})
}

func TestARestoredRoomsTopLevelDrawsTheSameNumbers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame+`
			local terrain = math.random(1e9)
			World:OnLoad(function() World:First("Counter").Counter.n = terrain end)`)
		s := serve(t, game, withData(t.TempDir()))
		terrain := s.join(guest).count()
		s.restart(game)
		s.join(guest).wantCount(terrain)
	})
}

func TestWithoutAFolderWhatIsKeptLastsUntilTheServerStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame)
		game.Settings.KeepPlayers = true
		s := serve(t, game, stopsSoon, withSignIn(checkJWT(t, false)))
		ada := s.joinRoom("attic", signedIn(t, "ada"))
		ada.add(5)
		ada.Close()
		time.Sleep(3 * time.Second)
		s.wantRooms("main")
		again := s.joinRoom("attic", signedIn(t, "ada"))
		if again.wantCount(5); again.Player() != ada.Player() {
			t.Errorf("ada was player %d, and is %d", ada.Player(), again.Player())
		}
		s.restart(game)
		wantFarewell(t, again.end(), client.CodeShutdown, "shutting down")
		s.joinRoom("attic", signedIn(t, "ada")).wantCount(0)
	})
}
