package stdlib_test

import (
	_ "embed"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

//go:embed testdata/prelude.lua
var prelude string

// run returns the lines that a script prints.
func run(t testing.TB, budget int64, source string) (lines []string, err error) {
	t.Helper()
	chunk, err := vm.Compile("stdin", source)
	if err != nil {
		t.Fatal(err)
	}
	state := vm.New(vm.Config{Print: func(line string) { lines = append(lines, line) }})
	defer state.Close()
	_, err = state.Call(budget, state.Load(chunk))
	return lines, err
}

// C Lua names a function after the variable that it was called through, and gives
// no position to the errors of operators inside its libraries. Its releases
// disagree on which argument to blame for a position or an interval.
var incidental = regexp.MustCompile(`stdin:\d+: |#\d to '(?:fn|insert|remove|random)' (\(position out|\(interval)| to '(?:fn|insert|remove|move|sort)'`)

// An integer that no double holds is refused, where C Lua returns it.
var tooLarge = regexp.MustCompile(`the integer -?(\d+) does not fit into a number`)

func TestGeneratedCallsGiveWhatCLuaGives(t *testing.T) {
	lua, err := exec.LookPath("lua5.4")
	if err != nil {
		t.Skip("lua5.4 is not installed, so the libraries are not compared with C Lua's")
	}
	const batches, perBatch = 12, 2000
	for seed := range uint64(batches) {
		g, calls := generator{rand.New(rand.NewPCG(seed, 0))}, make([]string, perBatch)
		for i := range calls {
			calls[i] = "try(function() return select(1, " + g.call() + ") end)"
		}
		source := prelude + strings.Join(calls, "\n")
		reference := exec.CommandContext(t.Context(), lua, "-E", "-")
		reference.Stdin = strings.NewReader(source)
		output, err := reference.CombinedOutput()
		if err != nil {
			t.Fatalf("lua5.4: %v: %s", err, output[max(len(output)-500, 0):])
		}
		want := strings.Split(strings.TrimSuffix(string(output), "\n"), "\n")
		got, err := run(t, 1e9, source)
		if err != nil || len(got) != perBatch || len(want) != perBatch {
			t.Fatalf("seed %d: %d lines, and %d from C Lua: %v", seed, len(got), len(want), err)
		}
		for i, call := range calls {
			if refusal := tooLarge.FindStringSubmatch(got[i]); refusal != nil && len(refusal[1]) >= 16 {
				continue
			}
			if incidental.ReplaceAllString(got[i], "$1") != incidental.ReplaceAllString(want[i], "$1") {
				t.Errorf("%s\n got %s\nwant %s", call, got[i], want[i])
			}
		}
		if t.Failed() {
			return
		}
	}
}
