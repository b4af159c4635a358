package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/gamefiles/typefiles"
)

// A typeFile is a file that the command types writes.
type typeFile struct {
	path, text string
	mark       string // every earlier version of the file has this text
}

func (a *app) typesCommand() *cobra.Command {
	var outputs []string
	command := &cobra.Command{
		Use:   "types",
		Short: "Write a game's components and commands as types, for TypeScript and for Lua editors",
		RunE:  func(_ *cobra.Command, args []string) error { return a.types(args, outputs) },
	}
	command.Flags().StringArrayVar(&outputs, "out", nil, "write `FILE`, which ends in .ts or .lua, instead of the game's folder types; repeatable")
	return a.takesFolder(command, 1, " DIR")
}

func (a *app) types(args, outputs []string) error {
	game, err := a.openGame(args)
	if err != nil {
		return err
	}
	types, err := game.Types()
	if err != nil {
		return err
	}
	var files []typeFile
	if len(outputs) == 0 {
		dir := filepath.Join(args...) // A program with its own game writes into the working folder.
		files = append(files, typeFile{filepath.Join(dir, definitionsPath), gameDefinitions(), "---@meta"})
		outputs = []string{filepath.Join(dir, "types", "game.lua"), filepath.Join(dir, "types", "game.d.ts")}
	}
	texts := map[string]string{".ts": types.TypeScript, ".lua": types.Lua}
	for _, path := range outputs {
		text, isKnown := texts[filepath.Ext(path)]
		if !isKnown {
			return usagef("--out takes a file that ends in .ts or .lua, such as src/game.d.ts, and not %q", path)
		}
		files = append(files, typeFile{path, text, typefiles.Notice})
	}
	return a.writeTypeFiles(files)
}

// writeTypeFiles writes nothing if any of the files would replace a user's own.
func (a *app) writeTypeFiles(files []typeFile) error {
	for _, f := range files {
		old, err := os.ReadFile(f.path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if len(old) > 0 && !strings.Contains(string(old), f.mark) {
			return fmt.Errorf("%q does not come from this command, so nothing was written; move it, or name another file with --out", f.path)
		}
	}
	for _, f := range files {
		if err := os.MkdirAll(filepath.Dir(f.path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(f.path, []byte(f.text), 0o666); err != nil {
			return err
		}
		fmt.Fprintln(a.stdout, "wrote", printable(f.path))
	}
	return nil
}
