package tickwire_test

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

func loadFiles(t *testing.T, files map[string]string) *tickwire.Game {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	game, err := tickwire.LoadFS(fsys, "test")
	if err != nil {
		t.Fatal(err)
	}
	return game
}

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
	game := loadFiles(t, map[string]string{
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
		room := startRoom(t, loadFiles(t, map[string]string{"game.lua": "", "game.json": settings}), tickwire.RoomConfig{})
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
	game := loadFiles(t, map[string]string{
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
	game := loadFiles(t, map[string]string{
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
