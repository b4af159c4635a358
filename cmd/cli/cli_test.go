package cli

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/benchmarks"
	"github.com/tickwire/tickwire/systems"
)

// gameOf returns a game whose only rule is a system.
func gameOf(run func(*systems.Tick) error) *tickwire.Game {
	game := tickwire.New("own")
	game.Setup(func(room *tickwire.Room) error { return room.AddSystem(systems.Func("only", run)) })
	return game
}

func runLine(ctx context.Context, game *tickwire.Game, line string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = Run(ctx, game, strings.Fields(line), &out, &errs)
	return status, out.String(), errs.String()
}

// saveFiles writes texts under their paths in dir, and returns dir.
func saveFiles(t *testing.T, dir string, texts map[string]string) string {
	t.Helper()
	for name, text := range texts {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestBenchKeepsToTheCommandLimitsOfTheKindOfRoom(t *testing.T) {
	dir := saveFiles(t, t.TempDir(), map[string]string{
		"game.json": `{"limits": {"commandsPerSecond": 1000, "commandBurst": 1000},
			"rooms": {"strict": {"limits": {"commandsPerSecond": 1, "commandBurst": 1}}}}`,
		"game.lua":         `Commands:Define("wave", { from = "player", run = function() end })`,
		"rooms/strict.lua": "",
	})
	for kind, wantsRefusals := range map[string]bool{"main": false, "strict": true} {
		_, stdout, stderr := runLine(t.Context(), nil, "bench "+dir+" --ticks 90 --players 1 --rate 300 --json --kind "+kind)
		var result benchmarks.Result
		if err := json.Unmarshal([]byte(stdout), &result); err != nil || result.Commands < 800 || (result.Refused > 0) != wantsRefusals {
			t.Errorf("%s: %d of %d commands were refused; %v %s", kind, result.Refused, result.Commands, err, stderr)
		}
	}
}

func TestProgramsOwnGameTakesNoFolder(t *testing.T) {
	game := gameOf(func(*systems.Tick) error { return nil })
	for line, want := range map[string]int{"sim": 0, "check": 0, "sim dir": 2, "check dir": 2, "bench ./dir": 2} {
		if status, _, stderr := runLine(t.Context(), game, line); status != want {
			t.Errorf("%s: status %d, want %d\n%s", line, status, want, stderr)
		}
	}
}

func TestBenchOfAGameCountsItsTicksAndNamesItsSystems(t *testing.T) {
	ticks := 0
	game := gameOf(func(*systems.Tick) error { ticks++; return nil })
	_, stdout, stderr := runLine(t.Context(), game, "bench --ticks 7 --players 2 --json")
	var r benchmarks.Result
	if err := json.Unmarshal([]byte(stdout), &r); err != nil {
		t.Fatal(err, stderr)
	}
	const joining = 1 // a tick that is not timed
	if r.Workload != "own" || r.Ticks != 7 || ticks != 7+joining || r.Entities != 2 || !strings.Contains(stdout, `"only"`) {
		t.Errorf("after %d ticks: %s", ticks, stdout)
	}
}

func TestInterruptStopsAfterTheRunningTick(t *testing.T) {
	for _, line := range []string{"sim --dump", "bench", "check"} {
		ctx, cancel := context.WithCancel(t.Context())
		ticks := 0
		status, stdout, stderr := runLine(ctx, gameOf(func(*systems.Tick) error { ticks++; cancel(); return nil }), line)
		if status != 1 || ticks != 1 || stdout != "" || !strings.Contains(stderr, "interrupted") {
			t.Errorf("%s: status %d after %d ticks\n%s%s", line, status, ticks, stdout, stderr)
		}
	}
}

func TestPanicInASystemIsPrintedWithItsStack(t *testing.T) {
	status, _, stderr := runLine(t.Context(), gameOf(func(*systems.Tick) error { panic("oops") }), "sim")
	if status != 1 || !strings.Contains(stderr, "panic: oops") || !strings.Contains(stderr, "cli_test.go") {
		t.Errorf("status %d\n%s", status, stderr)
	}
}

func TestPrintableEscapesOnlyWhatControlsATerminal(t *testing.T) {
	got := printable("é\t\"日\\\x1b[2J\r\n\x7f\u009b\u202e\xff")
	if want := "é\t\"日\\" + `\x1b[2J\r\n\x7f\u009b\u202e\xff`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestShellPathIsOneLiteralArgument(t *testing.T) {
	for _, c := range [][3]string{
		{"games/a-1", "linux", "games/a-1"},
		{"-x", "linux", "./-x"},
		{"it's $(x)", "linux", `'it'\''s $(x)'`},
		{`C:\it's $x`, "windows", `'C:\it''s $x'`},
	} {
		if got := shellPath(c[0], c[1]); got != c[2] {
			t.Errorf("%s on %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}
