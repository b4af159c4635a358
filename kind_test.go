package tickwire_test

import (
	"maps"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

// duelGame returns a game with the public kind duel and the kind vault, after some changes to its files.
func duelGame(changes files) files {
	all := files{
		"game.lua":        `print("game", Room.Kind)`,
		"rooms/main.lua":  `print("main")`,
		"rooms/duel.lua":  `print("duel", Room.Options.rounds, Room.Options.map)`,
		"rooms/vault.lua": "",
		"game.json": `{"rooms": {"duel": {"public": true, "maxPlayers": 2, "tickRate": 10, "limits": {"entities": 50},
			"options": {"rounds": 3, "map": "pit"}}}, "limits": {"waitingEvents": 70}}`,
	}
	maps.Copy(all, changes)
	return all
}

// startPrinting starts a room, and returns what it has printed so far whenever it is asked.
func startPrinting(t *testing.T, game *tickwire.Game, config tickwire.RoomConfig) (*tickwire.Room, func() string) {
	t.Helper()
	var lines []string
	config.Print = func(line string) { lines = append(lines, strings.ReplaceAll(line, "\t", " ")) }
	return startRoom(t, game, config), func() string { return strings.Join(lines, ", ") }
}

func TestAKindAddsItsScriptSettingsAndOptionsToTheGames(t *testing.T) {
	game := testgame.Load(t, duelGame(files{
		"mods/a/game.lua":       `print("mod")`,
		"mods/a/rooms/duel.lua": `print("mod's duel")`,
		"mods/a/game.json":      `{"rooms": {"duel": {"tickRate": 20, "options": {"map": "maze"}}}}`,
	}))
	game.Settings.KeepPlayers = true
	main, printed := startPrinting(t, game, tickwire.RoomConfig{})
	testkit.Equal(t, printed(), "game main, mod, main")
	testkit.Equal(t, main.Config().MaxPlayers, 1000)

	duel, printed := startPrinting(t, game, tickwire.RoomConfig{Kind: "duel", Options: map[string]any{"rounds": 5}})
	testkit.Equal(t, printed(), "game duel, mod, duel 5 maze, mod's duel")
	if c := duel.Config(); c.MaxPlayers != 2 || c.TickRate != 20 || c.MaxEntities != 50 || c.MaxWaitingEvents != 70 || !c.KeepPlayers {
		t.Errorf("got %+v", c)
	}
	_, printed = startPrinting(t, game, tickwire.RoomConfig{State: duel.AppendState(nil)})
	testkit.Equal(t, printed(), "game duel, mod, duel 5 maze, mod's duel")

	_, err := game.NewRoom(tickwire.RoomConfig{Kind: "dual"})
	testkit.ErrorContains(t, err, `no kind of room "dual"`, `did you mean "duel"`)
}

func TestCheckFindsTheMistakesOfEveryKind(t *testing.T) {
	for want, changes := range map[string]files{
		"game.json:1: rooms.dual: there is no rooms/dual.lua": {"game.json": `{"rooms": {"dual": {}}}`},
		"rooms.duel.plane: this is the same for all rooms":    {"game.json": `{"rooms": {"duel": {"plane": "xz"}}}`},
		"rooms.duel.maxPlayers: 0 is out of range":            {"game.json": `{"rooms": {"duel": {"maxPlayers": 0}}}`},
		"rooms.duel.options":                                  {"game.json": `{"rooms": {"duel": {"options": 3}}}`},
		`did you mean "public"`:                               {"game.json": `{"rooms": {"duel": {"publik": true}}}`},
		"a kind's name is":                                    {"game.json": `{"rooms": {"My duel": {}}}`},
		"rooms/vault.lua:1":                                   {"rooms/vault.lua": "if"},
		`rooms/duel.lua:1: pit`:                               {"rooms/duel.lua": `Players:OnJoin(function() error(Room.Options.map) end)`},
		"whatever Room.Kind is":                               {"game.lua": `if Room.Kind == "duel" then World:Component("Xp", {}, { profile = true }) end`},
		"declare it in game.lua":                              {"rooms/main.lua": `World:Component("Xp", {}, { profile = true })`},
	} {
		_, err := tickwire.Check(t.Context(), testkit.WriteFiles(t, t.TempDir(), duelGame(changes)))
		testkit.ErrorContains(t, err, want)
	}
}

func TestCheckReportsWhatAllKindsShareOnce(t *testing.T) {
	game := testgame.Load(t, duelGame(files{"game.lua": `World:OnStart(function() error("oops") end)`, "rooms/Big.lua": ""}))
	report, err := game.Check(t.Context())
	testkit.ErrorContains(t, err, "oops")
	testkit.Equal(t, strings.Count(err.Error(), "oops"), 1)
	testkit.Contains(t, strings.Join(report.Warnings, "\n"), "rooms/Big.lua is not used")
}

func TestAKindFromGoIsCheckedLikeTheGamesSettings(t *testing.T) {
	for want, change := range map[string]func(*tickwire.Settings){
		"Visibility":             func(s *tickwire.Settings) { s.Visibility = "sihgt" },
		"the same for all rooms": func(s *tickwire.Settings) { s.Plane = "xz" },
	} {
		game := tickwire.New("go")
		game.Kind("duel").Override(change)
		_, err := game.NewRoom(tickwire.RoomConfig{})
		testkit.ErrorContains(t, err, `the kind "duel"`, want)
	}
}

func TestKindsCountForTheHashAndTestsDoNot(t *testing.T) {
	hash := func(changes files) string { return testgame.Load(t, duelGame(changes)).Hash() }
	testkit.Equal(t, hash(files{"tests/a.lua": "if"}), hash(nil))
	seen := map[string]bool{hash(nil): true, hash(files{"rooms/vault.lua": "--"}): true}
	for _, entry := range []string{``, `"public": true`, `"maxPlayers": 3`, `"options": {"a": 1}`, `"options": {"a": 2}`} {
		seen[hash(files{"game.json": `{"rooms": {"duel": {` + entry + `}}}`})] = true
	}
	testkit.Equal(t, len(seen), 7)
}

func TestAReloadIsTriedWithTheRoomsOwnKindAndOptions(t *testing.T) {
	e := edit(t, duelGame(nil))
	duel, printed := startPrinting(t, e.game, tickwire.RoomConfig{Kind: "duel", Options: map[string]any{"rounds": 9}})
	e.save(files{"rooms/duel.lua": `World:OnStart(function() assert(Room.Options.rounds < 5, "too many rounds") end)`})
	testkit.ErrorContains(t, e.game.Reload(duel), "too many rounds")

	e.save(files{"rooms/duel.lua": `print("new", Room.Options.rounds)`, "rooms/cave.lua": ""})
	testkit.NoError(t, e.game.Reload(duel))
	testkit.Contains(t, printed(), "new 9")
	testkit.Equal(t, len(e.game.Warnings()), 0)

	// A kind that the reload has added is known to the rooms that were running.
	_, err := duel.CreateRoom("cave", nil)
	testkit.NoError(t, err)
}

func TestPlayersFindRoomsByKindAndOnlyPublicOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Load(t, duelGame(nil))
		game.Settings.PlayersCannotStartRooms = true
		s := testgame.Serve(t, game, tickwire.ServerConfig{Print: func(string) {}})
		join := func(room string) *client.Client { return s.Join(room, client.Config{}) }
		ann, bob, cy := join("*duel"), join("*duel"), join("*duel")
		if ann.Room() != bob.Room() || cy.Room() == ann.Room() || cy.Kind() != "duel" || cy.TickRate() != 10 {
			t.Errorf("the players are in %s, %s and %s, a %s", ann.Room(), bob.Room(), cy.Room(), cy.Kind())
		}
		testkit.Equal(t, join("*").Room(), "main")
		testkit.Equal(t, join(cy.Room()).Kind(), "duel")
		for room, want := range map[string]string{"*vault": "no public kind", "*none": "no public kind", "attic": `there is no room "attic"`} {
			_, err := s.TryJoin(s.Dial, room, client.Config{})
			testkit.ErrorContains(t, err, want)
		}
		synctest.Wait()
		seats := map[string]int{}
		for _, room := range s.Rooms() {
			seats[room.Kind] += room.MaxPlayers
		}
		testkit.DeepEqual(t, seats, map[string]int{"main": 1000, "duel": 4})
	})
}
