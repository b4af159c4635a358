package cli

import (
	"bytes"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/buildinfo"
	"github.com/tickwire/tickwire/internal/storage/recording"
	"github.com/tickwire/tickwire/systems"
)

const rollingGame = `
World:OnStart(function() World:Spawn({ Health = {} }) end)
World:System("roll", { query = { "Health" }, each = function(health) health.current = math.random(99) end })
`

// recordRoom records 10 ticks into a folder, and returns the room's last state.
func recordRoom(t *testing.T, game *tickwire.Game, dir string, state []byte) []byte {
	t.Helper()
	room, err := game.NewRoom(tickwire.RoomConfig{State: state})
	if err != nil {
		t.Fatal(err)
	}
	defer room.Release()
	start := recording.Start{GameName: game.Settings.Name, GameHash: game.Hash(), State: state}
	recorder, err := recording.Create(dir, start, room, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	for range 10 {
		if err := room.Tick(); err != nil {
			t.Fatal(err)
		}
	}
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	return room.AppendState(nil)
}

// layRecordings fills a new working folder with games and recordings, sound and not.
func layRecordings(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(path string, data []byte) {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	write("game/game.lua", []byte(rollingGame))
	write("moved/game.lua", []byte(rollingGame))
	write("commented/game.lua", []byte(rollingGame+"-- a note"))
	write("changed/game.lua", []byte(strings.Replace(rollingGame, "math.random(99)", "Time.Tick == 4 and 500 or math.random(99)", 1)))
	game, err := tickwire.Load("game")
	if err != nil {
		t.Fatal(err)
	}
	recordRoom(t, game, "restored", recordRoom(t, game, ".", nil))
	file, err := os.ReadFile("main.replay")
	if err != nil {
		t.Fatal(err)
	}
	write("cut.replay", file[:len(file)-1])
	write("stub.replay", file[:12])
	write("damaged.replay", append(bytes.Clone(file[:len(file)-1]), ^file[len(file)-1]))
}

func TestReplay(t *testing.T) {
	layRecordings(t)
	for _, c := range []struct {
		line           string
		status         int
		stdout, stderr string // a part of each; "" for nothing at all
	}{
		{"main.replay --game game", 0, "verified 10 ticks, up to tick 10; entities: 1\n", ""},
		{"--game moved main.replay --ticks 0", 0, "verified 0 ticks", ""},
		{"main.replay --game game --ticks 11", 0, "verified 10 ticks", "the recording ends at tick 10"},
		{"main.replay --game commented", 0, "verified 10 ticks", `not those of the recorded game, "game"`},
		{"main.replay --game changed", 1, "", `main.replay: the replay differs from the recording at tick 4: component "Health" differs`},
		{"main.replay --game changed --dump", 1, `"current": 500`, "at tick 4"},
		{"main.replay --game changed --ticks 3", 0, "verified 3 ticks", "warning"},
		{"main.replay", 1, "", `of "snake" are not those of the recorded game, "game"; name its folder with --game`},
		{"main.replay --game nowhere", 1, "", `there is no folder "nowhere"`},
		{"restored/main.replay --game game --ticks 13", 0, "verified 3 ticks, up to tick 13", ""},
		{"restored/main.replay --game game --ticks 9", 2, "", "starts at tick 10"},
		{"cut.replay --game game", 0, "verified 10 ticks", "cut.replay: the recording is cut short after tick 10"},
		{"stub.replay", 0, "", "cut short before its start"},
		{"stub.replay --dump", 1, "", "cut short"},
		{"damaged.replay --game game", 1, "", "damaged.replay: after tick 10: the recording is damaged"},
		{"game/game.lua", 1, "", "game.lua: this is not a recording"},
		{"restored", 1, "", "is a folder"},
		{"missing.replay", 1, "", "missing.replay"},
		{"", 2, "", "replay needs one recording"},
		{"main.replay --ticks -1", 2, "", "--ticks must be"},
	} {
		status, stdout, stderr := runLine(t.Context(), nil, "replay "+c.line)
		has := func(got, part string) bool { return strings.Contains(got, part) && (part != "" || got == "") }
		if status != c.status || !has(stdout, c.stdout) || !has(stderr, c.stderr) {
			t.Errorf("%+v: status %d\n%s%s", c, status, stdout, stderr)
		}
	}
}

func TestReplayDumpsWhatSimDumps(t *testing.T) {
	layRecordings(t)
	for file, ticks := range map[string]string{"main.replay": "6", "restored/main.replay": "17"} {
		_, want, _ := runLine(t.Context(), nil, "sim game --dump --ticks "+ticks)
		if _, got, stderr := runLine(t.Context(), nil, "replay --game game --dump --ticks "+ticks+" "+file); got != want || got == "" {
			t.Errorf("%s: got %s%s\nwant %s", file, got, stderr, want)
		}
	}
}

func TestReplayWarnsOfAnotherBuild(t *testing.T) {
	game := gameOf(func(*systems.Tick) error { return nil })
	h := recording.Header{Start: recording.Start{GameHash: game.Hash()}, Build: buildinfo.Build{Go: "go1.0", Platform: "plan9/arm"}}
	var stderr strings.Builder
	room, err := (&app{game: game, stderr: &stderr}).recordedRoom(h, nil)
	if err != nil {
		t.Fatal(err)
	}
	room.Release()
	if !strings.HasPrefix(stderr.String(), `warning: the recording is from the build "go1.0 plan9/arm"`) {
		t.Error(stderr.String())
	}
}

func TestInterruptStopsAReplay(t *testing.T) {
	t.Chdir(t.TempDir())
	recordRoom(t, gameOf(func(*systems.Tick) error { return nil }), ".", nil)
	ctx, cancel := context.WithCancel(t.Context())
	status, stdout, stderr := runLine(ctx, gameOf(func(*systems.Tick) error { cancel(); return nil }), "replay main.replay")
	if status != 1 || stdout != "" || !strings.Contains(stderr, "after tick 1: interrupted") {
		t.Errorf("status %d\n%s%s", status, stdout, stderr)
	}
}
