//go:build !race

package vm_test

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// The race detector needs far more memory than the limit, hence the build tag.
func TestRunawayScriptsAreContainedInASmallProcess(t *testing.T) {
	const inChild = "TICKWIRE_TEST_SMALL_PROCESS"
	if os.Getenv(inChild) == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v", "-test.timeout=5m")
		child.Env = append(os.Environ(), inChild+"=1")
		output, err := child.CombinedOutput()
		if err != nil || strings.Count(string(output), "--- PASS") != 1+len(runaways) {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: 2e9, Max: 2e9}); err != nil {
		t.Fatal(err)
	}
	for name, r := range runaways {
		t.Run(name, func(t *testing.T) { r.play(t) })
	}
}
