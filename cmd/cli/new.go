package cli

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/scripting/luatest"
)

//go:embed all:starter all:starter_module
var starters embed.FS

// definitionsPath is where a new project gets the Lua API's definitions for editors. The file is in the folder that
// the starters' .luarc.json names as a library.
const definitionsPath = "types/tickwire.lua"

func (a *app) newCommand() *cobra.Command {
	var isModule bool
	command := &cobra.Command{
		Use:    "new DIR",
		Short:  "Write a small working game or module, with editor completion for the Lua API",
		Args:   arguments(1, 1, "one folder to write to"),
		Hidden: a.game != nil, // A program with its own game cannot run another game.
		RunE: func(_ *cobra.Command, args []string) error {
			switch {
			case args[0] == "":
				return usagef("the folder's name is empty")
			case isModule:
				return a.writeStarter(args[0], moduleStarter)
			}
			return a.writeStarter(args[0], gameStarter)
		},
	}
	command.Flags().BoolVar(&isModule, "module", false, "write a player's Reflex module instead of a game")
	return command
}

// A starter is a small project that the command new writes.
type starter struct {
	folder, manifest string
	placeholder      string        // the name in the manifest, which the new folder's name replaces
	definitions      func() string // returns the Lua API for editors
	nextSteps        string        // a format that takes the new folder's path
}

var (
	gameStarter = starter{"starter", "game.json", "My game", gameDefinitions, `Wrote a game. Its rules start in game.lua. Next:

  tickwire check %[1]s
  tickwire test %[1]s
  tickwire sim %[1]s --players 2 --dump
  tickwire serve %[1]s
`}
	moduleStarter = starter{"starter_module", "module.json", "My module", scripting.ModuleDefinitions, `Wrote a Reflex module. Its halves are scripts/main.lua and scripts/server.lua. Next:

  tickwire check %[1]s
  tickwire serve --watch GAME
  tickwire client URL --module %[1]s
`}
)

func gameDefinitions() string { return scripting.Definitions() + "\n" + luatest.Definitions() }

func (a *app) writeStarter(dir string, s starter) error {
	files, err := starterFiles(s.folder)
	if err != nil {
		return err
	}
	files[definitionsPath] = []byte(s.definitions())
	if files[s.manifest], err = namedAfter(dir, files[s.manifest], s.placeholder); err != nil {
		return err
	}
	if err := writeNewFiles(dir, files); err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, s.nextSteps, shellPath(dir, runtime.GOOS))
	return err
}

// namedAfter puts the folder's name into a manifest. Two modules with one name would
// replace each other, and two games would open each other's saves.
func namedAfter(dir string, manifest []byte, placeholder string) ([]byte, error) {
	dir, err := filepath.Abs(dir)
	name := strings.TrimSpace(filepath.Base(dir))
	if err != nil || !modmsg.IsName(name) {
		return manifest, err
	}
	quoted, err := json.Marshal(name)
	return bytes.Replace(manifest, []byte(`"`+placeholder+`"`), quoted, 1), err
}

// starterFiles returns the files of an embedded folder by their slash paths.
func starterFiles(root string) (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, fs.WalkDir(starters, root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(path, root+"/")], err = starters.ReadFile(path)
		}
		return err
	})
}

// writeNewFiles writes files into a folder. It writes nothing if any of the files already
// exists.
func writeNewFiles(dir string, files map[string][]byte) error {
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%q already exists, so nothing was written; choose another folder", path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, name := range names {
		if err := writeNewFile(filepath.Join(dir, name), files[name]); err != nil {
			return err
		}
	}
	return nil
}

func writeNewFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

var shellSafePath = regexp.MustCompile(`^[\w./-]+$`)

// shellPath returns a path as one argument that is safe to paste into a POSIX shell
// or, on Windows, into PowerShell.
func shellPath(path, goos string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if shellSafePath.MatchString(path) {
		return path
	}
	quotes := strings.NewReplacer("'", `'\''`)
	if goos == "windows" {
		quotes = strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	}
	return "'" + quotes.Replace(printable(path)) + "'"
}
