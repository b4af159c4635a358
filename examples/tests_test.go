package examples_test

import (
	"path/filepath"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

func TestEachExamplePassesItsOwnTests(t *testing.T) {
	for _, script := range testkit.Must(filepath.Glob("*/game.lua")) {
		dir := filepath.Dir(script)
		t.Run(dir, func(t *testing.T) { testgame.RunTests(t, testgame.LoadDir(t, dir)) })
	}
}
