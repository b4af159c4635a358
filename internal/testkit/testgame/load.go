package testgame

import (
	"io/fs"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting/module"
)

// Lua loads a game that has only a game.lua.
func Lua(t testing.TB, script string) *tickwire.Game {
	t.Helper()
	return Load(t, testkit.Files{"game.lua": script})
}

// Load loads a game, which is called "test" unless its game.json says otherwise.
func Load(t testing.TB, files testkit.Files) *tickwire.Game {
	t.Helper()
	return LoadFS(t, testkit.FS(files), "test")
}

// LoadFS is [tickwire.LoadFS] for a game that must load.
func LoadFS(t testing.TB, fsys fs.FS, name string) *tickwire.Game {
	t.Helper()
	game, err := tickwire.LoadFS(fsys, name)
	testkit.NoError(t, err)
	return game
}

// LoadDir is [tickwire.Load] for a game that must load.
func LoadDir(t testing.TB, dir string) *tickwire.Game {
	t.Helper()
	game, err := tickwire.Load(dir)
	testkit.NoError(t, err)
	return game
}

// Module loads a player's module.
func Module(t testing.TB, files testkit.Files) *module.Module {
	t.Helper()
	m, err := module.LoadFS(testkit.FS(files), "test")
	testkit.NoError(t, err)
	return m
}
