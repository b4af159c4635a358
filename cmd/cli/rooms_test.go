//go:build unix

package cli

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

const countingGame = `
World:Component("Count", { sum = "int" })
World:OnStart(function() World:Spawn({ NetComponent = {}, Count = {} }) end)
Commands:Define("add", { from = "player", params = { n = "int" }, run = function(params)
  local count = World:First("Count").Count
  count.sum = count.sum + params.n
end })
`

func gameFolder(t *testing.T, script string) string {
	return filepath.Dir(saved(t, "game.lua", script))
}

func inRoom(url, room string) string { return strings.Replace(url, "/main", "/"+room, 1) }

func (p *process) stop() { p.t.Helper(); p.signal(syscall.SIGTERM).finish(0, "stopped") }

// add has a player add n, and wants the sum that the player then sees.
func add(t *testing.T, url, n string, want float64) {
	t.Helper()
	world := start(t, "client", url, "--ticks", "0", "--dump", "--send", `add {"n": `+n+`}`).dump()
	if got := world[0].Components["Count"]["sum"]; got != want {
		t.Fatalf("the sum in %s is %v, want %v", url, got, want)
	}
}

func TestDataKeepsEachRoomAndThePinForOneServer(t *testing.T) {
	game, data := gameFolder(t, countingGame), filepath.Join(t.TempDir(), "not", "yet made")
	server, first := startServer(t, game, "--data", data)
	add(t, first, "3", 3)
	add(t, inRoom(first, "attic"), "40", 40)
	start(t, "serve", game, "--listen", "127.0.0.1:0", "--data", data).finish(1, "another server is using it")
	server.stop()

	_, second := startServer(t, game, "--data", data, "--data-quota", fmt.Sprint(math.MaxInt))
	add(t, second, "1", 4)
	add(t, inRoom(second, "attic"), "1", 41)
	if testkit.Must(transport.ParseURL(first)).Pin != testkit.Must(transport.ParseURL(second)).Pin {
		t.Errorf("the pin has changed from %s to %s", first, second)
	}
}

func TestDataIsDroppedOnlyWhenTheOperatorAllowsIt(t *testing.T) {
	game := gameFolder(t, countingGame+`World:Component("Gem") World:OnStart(function() World:Spawn({ Gem = {} }) end)`)
	data := t.TempDir()
	server, url := startServer(t, game, "--data", data)
	add(t, url, "3", 3)
	server.stop()
	testkit.Must(0, os.WriteFile(filepath.Join(game, "game.lua"), []byte(countingGame), 0o666))

	path := filepath.Join(data, "room-main", "newest.save")
	before := testkit.Must(os.ReadFile(path))
	start(t, "serve", game, "--listen", "127.0.0.1:0", "--data", data).finish(1, "serve with --allow-data-loss")
	if !bytes.Equal(before, testkit.Must(os.ReadFile(path))) {
		t.Error("the refusal has changed the save")
	}
	server, url = startServer(t, game, "--data", data, "--allow-data-loss")
	server.await(server.stderr, "Gem is no longer declared")
	add(t, url, "1", 4)
}

func TestAFullDataQuotaRefusesOnlyRoomsWithoutASave(t *testing.T) {
	game, data := gameFolder(t, countingGame+`
World:Component("Hoard", { coins = "double[]" })
World:OnStart(function()
  for _ = 1, Room.Name == "hoard" and 3 or 0 do
    local coins = {}
    for i = 1, 60000 do coins[i] = math.random() end
    World:Spawn({ Hoard = { coins = coins } })
  end
end)`), t.TempDir()
	server, url := startServer(t, game, "--data", data)
	add(t, inRoom(url, "hoard"), "3", 3)
	server.stop()

	_, url = startServer(t, game, "--data", data, "--data-quota", "1")
	start(t, "client", inRoom(url, "new"), "--ticks", "0").finish(1, "no room for more saves")
	add(t, inRoom(url, "hoard"), "1", 4)
}

func TestAnEmptyRoomMakesWayForAnother(t *testing.T) {
	server, url := startServer(t, gameFolder(t, countingGame), "--max-rooms", "2", "--empty-room-timeout", "200ms")
	stays := start(t, "client", inRoom(url, "attic"))
	stays.await(stays.stderr, "joined room attic")
	start(t, "client", inRoom(url, "cellar"), "--ticks", "0").finish(1, "too many rooms: the limit is 2")
	stays.signal(syscall.SIGTERM).finish(0, "")
	server.await(server.stderr, "stood empty")
	add(t, inRoom(url, "cellar"), "1", 1)
}

func TestEachRunOfServeLeavesARecordingThatReplays(t *testing.T) {
	game, data, recordings := gameFolder(t, countingGame), t.TempDir(), filepath.Join(t.TempDir(), "recordings")
	for _, sum := range []float64{5, 10} {
		server, url := startServer(t, game, "--data", data, "--record", recordings)
		add(t, url, "5", sum)
		server.stop()
	}
	older := testkit.Must(filepath.Glob(filepath.Join(recordings, "main.*-*.replay")))
	if len(older) != 1 {
		t.Fatalf("the older recordings are %q", older)
	}
	for file, want := range map[string]float64{older[0]: 5, filepath.Join(recordings, "main.replay"): 10} {
		if got := start(t, "replay", file, "--game", game, "--dump").dump()[0].Components["Count"]["sum"]; got != want {
			t.Errorf("%s ends with the sum %v, want %v", file, got, want)
		}
	}
	changed := gameFolder(t, strings.Replace(countingGame, "+ params.n", "- params.n", 1))
	start(t, "replay", older[0], "--game", changed).finish(1, `component "Count" differs`)
}

func TestBadFlagsForRoomsAreExplained(t *testing.T) {
	t.Chdir(filepath.Dir(saved(t, "file", "")))
	for _, c := range []struct {
		flags  string
		status int
		want   string
	}{
		{"--record r --watch", 2, "--record does not go with --watch"},
		{"--record=", 2, "need a folder's name"},
		{"--data=", 2, "need a folder's name"},
		{"--allow-data-loss", 2, "need --data"},
		{"--data-quota 5", 2, "need --data"},
		{"--data d --data-quota 0", 2, "--data-quota must be at least 1"},
		{"--max-rooms 0", 2, "--max-rooms must be at least 1"},
		{"--max-new-rooms-per-second -1", 2, "--max-new-rooms-per-second must be at least 1"},
		{"--empty-room-timeout 0s", 2, "must be positive"},
		{"--data file", 1, "data folder file"},
		{"--record file", 1, "cannot record"},
	} {
		status, stdout, stderr := runLine(t.Context(), nil, "serve --listen 127.0.0.1:0 "+c.flags)
		if status != c.status || stdout != "" || !strings.Contains(stderr, c.want) {
			t.Errorf("%+v: status %d\n%s%s", c, status, stdout, stderr)
		}
	}
}
