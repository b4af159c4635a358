package gamefiles

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles/filetree"
	"github.com/tickwire/tickwire/internal/gamefiles/textfile"
)

// Tests holds the Lua files below a game's folder tests. They are no part of the game, so Open does not read them.
type Tests struct {
	Files    []Script
	required map[string]Script // by path below tests/, without .lua
}

// OpenTests reads the tests of the game at the root of fsys. A game without the folder has none.
func OpenTests(fsys fs.FS) (*Tests, error) {
	game, err := openLayer(fsys, ".")
	if err != nil {
		return nil, err
	}
	t := &Tests{required: map[string]Script{}}
	return t, game.with("tests", func(dir string) error {
		files, others, err := filetree.Find(fsys, dir, ".lua")
		errs := []error{err}
		for _, name := range others {
			if strings.Contains(strings.ToLower(name), ".lua.") {
				errs = append(errs, fmt.Errorf("%s: these tests would not run; rename the file so that it ends in .lua", name))
			}
		}
		for _, file := range files {
			source, err := textfile.Read(fsys, file.Path)
			t.required[file.Name] = Script{file.Path, source}
			t.Files, errs = append(t.Files, t.required[file.Name]), append(errs, err)
		}
		return errors.Join(errs...)
	})
}

// Require finds a file by the name that Lua's require takes: "helpers" is tests/helpers.lua.
func (t *Tests) Require(name string) (script Script, found bool) {
	script, found = t.required[strings.ReplaceAll(name, ".", "/")]
	return script, found
}
