package testgame

import (
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit"
)

// RunTests runs a game's tests in Lua. It fails if any of them does, or if there are none.
func RunTests(t testing.TB, game *tickwire.Game) {
	t.Helper()
	ran := 0
	testkit.NoError(t, game.Test(t.Context(), "", func(result tickwire.TestResult) {
		if ran++; result.Err != nil {
			t.Errorf("%s: %v\n%s", result.Name, result.Err, strings.Join(result.Log, "\n"))
		}
	}))
	if ran == 0 {
		t.Error("the game has no tests")
	}
}
