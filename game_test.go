package tickwire_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/systems"
)

func startRoom(t *testing.T, game *tickwire.Game, config tickwire.RoomConfig) *tickwire.Room {
	t.Helper()
	room, err := game.NewRoom(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(room.Release)
	return room
}

func TestSettingsReachTheRoom(t *testing.T) {
	game := testgame.Load(t, map[string]string{
		"game.lua":  "",
		"game.json": `{"tickRate": 60, "visibility": "Sight", "keepPlayers": true, "limits": {"entities": 9, "waitingCommands": 8, "waitingEvents": 7}}`,
	})
	game.Settings.MaxPlayers = 2
	c := startRoom(t, game, tickwire.RoomConfig{Name: "lobby"}).Config()
	got := fmt.Sprintln(c.Name, c.TickRate, c.MaxPlayers, c.Sight, c.KeepPlayers, c.ReconnectSeconds, c.MaxEntities, c.MaxWaitingCommands, c.MaxWaitingEvents)
	if want := "lobby 60 2 true true 30 9 8 7\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestZeroReconnectSecondsMeansNotAtAll(t *testing.T) {
	for settings, want := range map[string]int{`{}`: 1, `{"reconnectSeconds": 0}`: 0} {
		room := startRoom(t, testgame.Load(t, map[string]string{"game.lua": "", "game.json": settings}), tickwire.RoomConfig{})
		player, err := room.Join(systems.Applicant{})
		room.Disconnect(player)
		if err := errors.Join(err, room.Tick()); err != nil || room.Seated() != want {
			t.Errorf("%s: %d seated, want %d; error %v", settings, room.Seated(), want, err)
		}
	}
}

func TestMisspeltSettingFromGoIsRefused(t *testing.T) {
	game := tickwire.New("test")
	game.Settings.Visibility = "sihgt"
	if _, err := game.NewRoom(tickwire.RoomConfig{}); err == nil || !strings.Contains(err.Error(), "Visibility") {
		t.Errorf("got %v", err)
	}
}

func TestRoomIsBuiltInOrder(t *testing.T) {
	game := testgame.Load(t, map[string]string{
		"game.lua":         `print("game") World:OnStart(function() print(World:Spawn("tank").Fuel.litres) end)`,
		"mods/a/game.lua":  `print("mod")`,
		"assets/tank.json": `{"components": {"Fuel": {"litres": 7}}}`,
	})
	var steps []string
	note := func(step string) { steps = append(steps, step) }
	game.Setup(func(*tickwire.Room) error { note("first"); return nil })
	game.Setup(func(room *tickwire.Room) error {
		note("second")
		_, err := ecs.Register[Fuel](room.World())
		return err
	})
	startRoom(t, game, tickwire.RoomConfig{Print: note})
	if want := []string{"game", "mod", "first", "second", "7"}; !slices.Equal(steps, want) {
		t.Errorf("got %q, want %q", steps, want)
	}
}

func TestPanicInSetupIsAnErrorAndReleasesTheRoom(t *testing.T) {
	game, released := tickwire.New("test"), false
	game.Setup(func(room *tickwire.Room) error {
		room.OnRelease(func() { released = true })
		panic("oops")
	})
	if _, err := game.NewRoom(tickwire.RoomConfig{}); err == nil || !strings.Contains(err.Error(), "panic: oops") || !released {
		t.Errorf("error %v, released %v", err, released)
	}
}

func TestAPanicInReleaseSkipsNoOtherRelease(t *testing.T) {
	room, ran := systems.NewRoom(systems.Config{}), ""
	room.OnRelease(func() { ran += "a"; panic("oops") })
	room.OnRelease(func() { ran += "b" })
	room.OnRelease(func() { ran += "c" })
	defer func() {
		if cause := recover(); cause != "oops" || ran != "abc" {
			t.Errorf("the panic is %v, after %q", cause, ran)
		}
	}()
	room.Release()
}

func TestRoomsOfOneGameShareNoLuaState(t *testing.T) {
	game := testgame.Load(t, map[string]string{
		"game.lua":          `local c = require("count") World:OnStart(function() c.n = c.n + 1 assert(c.n == 1) end)`,
		"scripts/count.lua": `return { n = 0 }`,
	})
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			room, err := game.NewRoom(tickwire.RoomConfig{})
			if err != nil {
				t.Error(err)
				return
			}
			room.Release()
		})
	}
	group.Wait()
}

func TestLoadOfAMissingFolderSaysSo(t *testing.T) {
	if _, err := tickwire.Load(filepath.Join(t.TempDir(), "none")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestHashCoversScriptsAssetsAndSettingsAlone(t *testing.T) {
	type texts = map[string]string
	load := func(name string, changes texts) *tickwire.Game {
		all := texts{"game.lua": "local a\n", "scripts/ai.lua": "", "assets/rock.json": "{}"}
		maps.Copy(all, changes)
		fsys := fstest.MapFS{}
		for path, text := range all {
			fsys[path] = &fstest.MapFile{Data: []byte(text)}
		}
		game, err := tickwire.LoadFS(fsys, name)
		if err != nil {
			t.Fatal(err)
		}
		return game
	}
	hash := load("here", nil).Hash()
	for _, c := range []struct {
		changes texts
		counts  bool
	}{
		{nil, false},
		{texts{"game.lua": "\uFEFFlocal a\r\n"}, false},
		{texts{"game.json": `{"tickRate": 30}`}, false},
		{texts{"images/a.png": "x", "modules/m/module.json": `{"Name": "m"}`, "modules/m/scripts/main.lua": ""}, false},
		{texts{"game.lua": "local b\n"}, true},
		{texts{"scripts/ai.lua": "return 1"}, true},
		{texts{"scripts/other.lua": ""}, true},
		{texts{"assets/rock.json": `{"store": "map"}`}, true},
		{texts{"mods/a/assets/rock.json": "{}"}, true},
		{texts{"game.json": `{"limits": {"entities": 5}}`}, true},
	} {
		if differs := load("else/where", c.changes).Hash() != hash; differs != c.counts {
			t.Errorf("%q: the hash differs: %v", c.changes, differs)
		}
	}
}

// Recordings hold a game's hash, and the nodes of a cluster compare it, so it is the same in every build.
func TestHashIsPinned(t *testing.T) {
	for settings, want := range map[string]string{
		`{}`: "795a4d9418a2852e36439ce2c46b712140fe6d6481f4559299086fe8bf1b3734",
		`{"tickRate": 20, "maxPlayers": 8, "visibility": "sight", "reconnectSeconds": 2500000.5, "keepPlayers": true,
		  "uploads": "off", "plane": "xz", "limits": {"entities": 1, "commandBytes": 2, "commandsPerSecond": 3, "commandBurst": 4,
		  "commandBytesPerSecond": 5, "waitingCommands": 6, "waitingEvents": 7, "instructions": 8, "memoryMiB": 9}}`: "4d29b4c69798b7dc5015ff5599045c5793134ffd1ef23845dba67bf9b7a1917a",
	} {
		game, err := tickwire.LoadFS(fstest.MapFS{
			"game.json": {Data: []byte(settings)}, "game.lua": {Data: []byte("local a\n")}, "assets/rock.json": {Data: []byte("{}")},
		}, "pinned")
		if err != nil {
			t.Fatal(err)
		}
		if got := game.Hash(); got != want {
			t.Errorf("with %s the hash is %s, want %s", settings, got, want)
		}
	}
}

func TestEverySettingButTheNameCountsInTheHash(t *testing.T) {
	game := tickwire.New("any")
	var change func(settings reflect.Value)
	change = func(settings reflect.Value) {
		for field, value := range settings.Fields() {
			before := game.Hash()
			switch value.Kind() {
			case reflect.Struct:
				change(value)
			case reflect.String:
				value.SetString("other")
			case reflect.Bool:
				value.SetBool(true)
			default:
				value.Set(reflect.ValueOf(77).Convert(field.Type))
			}
			if counts := game.Hash() != before; counts != (field.Name != "Name") {
				t.Errorf("%s counts in the hash: %v", field.Name, counts)
			}
		}
	}
	change(reflect.ValueOf(&game.Settings).Elem())
}

func TestCheckOfALoadedGameCoversItsModules(t *testing.T) {
	game, err := tickwire.LoadFS(fstest.MapFS{
		"game.lua":                       {},
		"modules/bad/module.json":        {Data: []byte(`{"Name": "Bad", "IsReflex": true}`)},
		"modules/bad/scripts/main.lua":   {Data: []byte(`Sounds:GetSound("hit.wav") require("absent")`)},
		"modules/bad/scripts/server.lua": {Data: []byte(`require("main")`)},
	}, "game")
	if err != nil {
		t.Fatal(err)
	}
	report, err := game.Check(t.Context())
	for _, want := range []string{`module "Bad": scripts/main.lua:1: require`, `module "Bad": scripts/server.lua:1: require`} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a mistake with %q", err, want)
		}
	}
	warned := slices.ContainsFunc(report.Warnings, func(w string) bool { return strings.HasPrefix(w, `module "Bad": scripts/main.lua:1: GetSound`) })
	if !warned || report.Modules != 1 {
		t.Errorf("got %+v, want one module and a warning about its sound", report)
	}
}

func TestCheckListsTheAssetNamesThatAreWithheld(t *testing.T) {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	game, err := tickwire.LoadFS(fstest.MapFS{
		"game.lua":          file(`World:Component("Card", { rank = { type = "string", send = "owner" }, odds = { type = "int", send = "never" } })`),
		"assets/card.json":  file(`{"public": true, "components": {"NetComponent": {}, "Card": {}}}`),
		"assets/ace.json":   file(`{"extends": "card", "components": {"Card": {"rank": "ace"}}}`),
		"assets/joker.json": file(`{"extends": "card", "public": true, "components": {"Card": {"rank": "joker"}}}`),
		"assets/fair.json":  file(`{"public": true, "store": "dice", "components": {"Card": {}}}`),
		"assets/fixed.json": file(`{"store": "dice", "components": {"Card": {"odds": 6}}}`),
		// A mod's file that builds on an asset keeps its base, and whether it is public.
		"mods/m/assets/ace.json":   file(`{"extends": "ace"}`),
		"mods/m/assets/joker.json": file(`{"extends": "joker"}`),
	}, "game")
	if err != nil {
		t.Fatal(err)
	}
	report, err := game.Check(t.Context())
	const why = `, since its own would give away hidden fields; "public": true keeps it`
	want := []string{`asset "ace" has the name "card" for all but its owner` + why, `asset "fixed" has no name for every player` + why}
	if err != nil || !slices.Equal(report.Notes, want) {
		t.Errorf("got %q and %v, want %q", report.Notes, err, want)
	}
}
