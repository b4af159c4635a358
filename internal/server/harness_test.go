package server_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantTexts(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("%q is missing from:\n%s", text, got)
		}
	}
}

// emptyGame has a game.lua, but no folder on the disk.
func emptyGame(t *testing.T) *tickwire.Game {
	game, err := tickwire.LoadFS(fstest.MapFS{"game.lua": {}}, "test")
	succeed(t, err)
	return game
}
