package server_test

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport"
)

// lines passes on what a server logs.
type lines chan string

func (l lines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func (l lines) await(t *testing.T, text string) {
	t.Helper()
	timeout := time.After(time.Minute)
	for seen := ""; !strings.Contains(seen, text); {
		select {
		case line := <-l:
			seen += line
		case <-timeout:
			t.Fatalf("no %q in the log:\n%s", text, seen)
		}
	}
}

func TestAWatchedServerFollowsItsFolder(t *testing.T) {
	dir := t.TempDir()
	save := func(name, text string) {
		path := filepath.Join(dir, name)
		testkit.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		testkit.NoError(t, os.WriteFile(path+".tmp", []byte(text), 0o666))
		testkit.NoError(t, os.Rename(path+".tmp", path))
	}
	save("scripts/word.lua", `return "one"`)
	save("game.lua", `local word = require("word")
World:OnStart(function() print("start " .. word) end)
World:OnLoad(function() print("load " .. word .. " " .. tostring((pcall(World.Spawn, World, "deep/orc")))) end)
Commands:Define("say", { from = "player", run = function() print("say " .. word) Room:Close() end })`)
	game := testgame.LoadDir(t, dir)
	log, listener := make(lines, 1000), transport.NewMemoryListener()
	testgame.Serve(t, game, tickwire.ServerConfig{Watch: true, Listener: listener, Logger: slog.New(slog.NewTextHandler(log, nil))})
	player, err := client.Join(t.Context(), listener.Dial, "tickwire://memory/main", client.Config{Name: "p"})
	testkit.NoError(t, err)
	defer player.Close()

	save("scripts/word.lua", `return "two"`)
	log.await(t, "load two false")
	save("mods/m/assets/deep/orc.json", "{}")
	log.await(t, "load two true")
	testkit.NoError(t, os.RemoveAll(filepath.Join(dir, "mods")))
	log.await(t, "load two false")
	save("game.json", `{"tickRate": 5}`)
	log.await(t, "game.json has changed, which needs a restart")
	log.await(t, "reloaded")
	save("scripts/word.lua", "\nreturn return")
	log.await(t, `reload refused; the old code runs on" reason="scripts/word.lua:2`)

	testkit.NoError(t, player.Poll())
	testkit.NoError(t, player.Send("say", nil, nil))
	log.await(t, "say two")
	log.await(t, "start two") // the next room has the last good code
	save("scripts/word.lua", `return "three"`)
	log.await(t, "load three")
}

func TestAPanicInTheTrialRoomRefusesTheReload(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	testkit.NoError(t, os.WriteFile(filepath.Join(dir, "game.lua"), nil, 0o666))
	game := testgame.LoadDir(t, dir)
	game.Setup(func(room *tickwire.Room) error {
		room.OnRelease(func() { panic("untidy") })
		return nil
	})
	log := make(lines, 1000)
	testgame.Serve(t, game, tickwire.ServerConfig{Watch: true, Listener: transport.NewMemoryListener(), Logger: slog.New(slog.NewTextHandler(log, nil))})
	testkit.NoError(t, os.WriteFile(filepath.Join(dir, "game.lua"), []byte("-- saved"), 0o666))
	log.await(t, `reload refused; the old code runs on" reason="panic: untidy`)
}

func TestOnlyAGameFromLoadCanBeWatched(t *testing.T) {
	for _, game := range []*tickwire.Game{tickwire.New("go"), testgame.Lua(t, "")} {
		_, err := tickwire.NewServer(game, tickwire.ServerConfig{Watch: true, Listener: transport.NewMemoryListener()})
		if !errors.Is(err, tickwire.ErrNoFolder) {
			t.Errorf("got %v", err)
		}
	}
}
