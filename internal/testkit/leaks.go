package testkit

import (
	"log"
	"maps"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"
)

// NoLeaks fails the test if a goroutine that starts after this call outlives the test and the
// cleanups that it registers later. The test must not run in parallel with others.
func NoLeaks(t testing.TB) {
	before := goroutines()
	t.Cleanup(func() {
		if left := leakedSince(before, leakPatience); left != "" {
			t.Errorf("goroutines have outlived the test:\n%s", left)
		}
	})
}

// RunWithoutLeaks is a TestMain that fails if a goroutine outlives the package's tests.
func RunWithoutLeaks(m *testing.M) {
	before := goroutines()
	if m.Run() != 0 {
		return
	}
	if left := leakedSince(before, leakPatience); left != "" {
		log.Fatalf("goroutines have outlived the tests:\n%s", left)
	}
}

// leakPatience is how long goroutines get to end before they count as leaked. It is short, so that a goroutine
// which only a timeout ends still counts as leaked.
const leakPatience = 2 * time.Second

// leakedSince waits for the newer goroutines to end, and returns the stacks of those that do not.
func leakedSince(before map[string]string, patience time.Duration) string {
	for deadline := time.Now().Add(patience); ; time.Sleep(time.Millisecond) {
		left := goroutines()
		maps.DeleteFunc(left, func(id, _ string) bool { return before[id] != "" })
		if len(left) == 0 || time.Now().After(deadline) {
			return strings.Join(slices.Sorted(maps.Values(left)), "\n\n")
		}
	}
}

// goroutines returns the stack of each goroutine by its id. It leaves out the loop of
// os/signal, which never ends once it has started.
func goroutines() map[string]string {
	var dump strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&dump, 2) // a Builder does not fail
	stacks := map[string]string{}
	for stack := range strings.SplitSeq(dump.String(), "\n\n") {
		if id, _, _ := strings.Cut(stack, " ["); !strings.Contains(stack, "os/signal.loop") {
			stacks[id] = stack
		}
	}
	return stacks
}
