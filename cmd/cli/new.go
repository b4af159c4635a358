package cli

import (
	"embed"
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

	"github.com/tickwire/tickwire/scripting"
)

//go:embed all:starter
var starter embed.FS

func (a *app) newCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "new DIR",
		Short:  "Write a small working game, with editor completion for the Lua API",
		Args:   arguments(1, 1, "one folder to write to"),
		Hidden: a.game != nil, // such a program cannot run what it would write
		RunE:   func(_ *cobra.Command, args []string) error { return a.writeGame(args[0]) },
	}
}

func (a *app) writeGame(dir string) error {
	if dir == "" {
		return usagef("the folder's name is empty")
	}
	files, err := starterFiles()
	if err != nil {
		return err
	}
	if err := writeNewFiles(dir, files); err != nil {
		return err
	}
	_, err = fmt.Fprintf(a.stdout, `Wrote a game. Its rules start in game.lua. Next:

  tickwire check %[1]s
  tickwire sim %[1]s --players 2 --dump
  tickwire serve %[1]s
`, shellPath(dir, runtime.GOOS))
	return err
}

// starterFiles returns a new game's files by their slash paths.
func starterFiles() (map[string][]byte, error) {
	files := map[string][]byte{"types/tickwire.lua": []byte(scripting.Definitions())}
	return files, fs.WalkDir(starter, "starter", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(path, "starter/")], err = starter.ReadFile(path)
		}
		return err
	})
}

// writeNewFiles writes nothing if any of the files is in the way.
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

var plainPath = regexp.MustCompile(`^[\w./-]+$`)

// shellPath returns a path as one argument that is safe to paste into a POSIX shell
// or, on Windows, into PowerShell.
func shellPath(path, goos string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if plainPath.MatchString(path) {
		return path
	}
	quotes := strings.NewReplacer("'", `'\''`)
	if goos == "windows" {
		quotes = strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	}
	return "'" + quotes.Replace(printable(path)) + "'"
}
