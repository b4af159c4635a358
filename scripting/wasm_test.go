package scripting_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestLuaRunsInABareSimulationUnderWebAssembly(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") != "" {
		t.Fatal("this test needs Node: ", err)
	} else if err != nil {
		t.Skip("this test needs Node: ", err)
	}
	run := func(env []string, program string, args ...string) string {
		command := exec.CommandContext(t.Context(), program, args...)
		var stderr strings.Builder
		command.Env, command.Stderr = env, &stderr
		stdout, err := command.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s", command, err, &stderr)
		}
		return string(stdout)
	}
	wasm := filepath.Join(t.TempDir(), "simulation.wasm")
	run(append(os.Environ(), "GOOS=js", "GOARCH=wasm"), "go", "build", "-trimpath", "-buildvcs=false", "-o", wasm, "./testdata/simulation")
	runner := filepath.Join(strings.TrimSpace(run(nil, "go", "env", "GOROOT")), "lib", "wasm", "go_js_wasm_exec")

	// Go's WebAssembly runtime has room for only a few kilobytes of environment.
	printed := run([]string{"PATH=" + os.Getenv("PATH")}, runner, wasm)
	testkit.Equal(t, printed, "js wasm\nPlayers is nil\nstopped in tick 4 at 6\n")
}
