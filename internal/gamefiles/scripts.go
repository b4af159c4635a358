package gamefiles

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles/filetree"
	"github.com/tickwire/tickwire/internal/gamefiles/textfile"
	"github.com/tickwire/tickwire/internal/suggest"
)

const (
	entryPoint          = "game.lua"
	predictedEntryPoint = "predicted.lua" // its rules also run on clients
)

// Script is a Lua file.
type Script struct {
	Name   string // its slash path inside the folder
	Source string
}

// AllScripts returns every Lua file of the game and its mods, even one that a mod replaces.
func (f *Folder) AllScripts() []Script { return slices.Clone(f.all) }

// Require finds a script by the name that Lua's require takes: "ai.path" is scripts/ai/path.lua or else
// scripts/ai/path/init.lua. The last mod that has the script wins over earlier mods and the game. The name
// never reaches the file system.
func (f *Folder) Require(name string) (Script, error) {
	key := strings.ReplaceAll(name, ".", "/")
	for _, file := range []string{key, key + "/init"} {
		if script, ok := f.required[file]; ok {
			return script, nil
		}
	}
	if !fs.ValidPath(key) || strings.Contains(key, `\`) {
		return Script{}, fmt.Errorf(`a name is a path inside scripts/ with dots, such as "ai.path"%s`, f.scriptHint(name))
	}
	file := "scripts/" + key + ".lua"
	for _, other := range f.nonScripts {
		if strings.Contains(strings.ToLower(other), strings.ToLower(file)) {
			return Script{}, fmt.Errorf("there is no %.100q; rename %q so that it ends in .lua", file, other)
		}
	}
	return Script{}, fmt.Errorf("there is no %.100q%s", file, f.scriptHint(name))
}

// scriptHint suggests the script that a name may mean, even if the name is written as a file's path.
func (f *Folder) scriptHint(name string) string {
	var known []string
	for key := range f.required {
		known = append(known, strings.ReplaceAll(key, "/", "."))
	}
	name = strings.TrimLeft(strings.NewReplacer("/", ".", `\`, ".").Replace(name), ".")
	return suggest.Hint(strings.TrimPrefix(strings.TrimSuffix(name, ".lua"), "scripts."), known)
}

func (f *Folder) readEntryPoint(l layer, name string) error {
	if !l.has(name) {
		return l.checkMisnamed(name)
	}
	script, err := f.readScript(l.fsys, path.Join(l.dir, name))
	f.Scripts = append(f.Scripts, script)
	return err
}

func (f *Folder) readScripts(fsys fs.FS, dir string) error {
	files, others, err := filetree.Find(fsys, dir, ".lua")
	errs := []error{err}
	f.nonScripts = append(f.nonScripts, others...)
	f.warn("a script's name ends in .lua", others...)
	for _, file := range files {
		script, err := f.readScript(fsys, file.Path)
		errs = append(errs, err)
		if strings.Contains(file.Name, ".") {
			f.warn("require takes a dot in a name for a folder", file.Path)
		} else {
			f.required[file.Name] = script
		}
	}
	return errors.Join(errs...)
}

func (f *Folder) readScript(fsys fs.FS, name string) (Script, error) {
	source, err := textfile.Read(fsys, name)
	script := Script{name, source}
	f.all = append(f.all, script)
	f.Digest.add(name, source)
	return script, err
}
