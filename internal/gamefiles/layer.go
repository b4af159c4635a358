package gamefiles

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles/filetree"
	"github.com/tickwire/tickwire/internal/suggest"
)

// A layer is the top-level folder of the game or of one mod.
type layer struct {
	fsys  fs.FS
	dir   string
	names []string
}

func openLayer(fsys fs.FS, dir string) (layer, error) {
	l := layer{fsys: fsys, dir: dir}
	entries, err := filetree.List(fsys, dir)
	for _, entry := range entries {
		l.names = append(l.names, entry.Name())
	}
	return l, err
}

// has reports whether the layer has an entry with exactly this name. It looks in the listing rather than on the
// disk, so that letter case counts even on disks that ignore it.
func (l layer) has(name string) bool { return slices.Contains(l.names, name) }

func (l layer) hasAnyOf(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return len(l.spellings(name)) > 0 })
}

// spellings returns the entries that have a name in any letter case.
func (l layer) spellings(name string) (found []string) {
	for _, entry := range l.names {
		if strings.EqualFold(entry, name) {
			found = append(found, entry)
		}
	}
	return found
}

// with calls read with the path of the entry that has this name in any letter case. A missing entry is no error,
// unless the layer has a file that was clearly meant to be that entry.
func (l layer) with(name string, read func(path string) error) error {
	switch found := l.spellings(name); len(found) {
	case 0:
		return l.checkMisnamed(name)
	case 1:
		return read(path.Join(l.dir, found[0]))
	default:
		return fmt.Errorf("%s: %s has the same name; remove one of them", path.Join(l.dir, found[1]), found[0])
	}
}

// misnamed returns the entry that was clearly meant to be a missing file, because it differs only in letter
// case or in an extension that an editor has added.
func (l layer) misnamed(name string) string {
	for _, entry := range l.names {
		rest, ok := strings.CutPrefix(strings.ToLower(entry), name)
		if ok && path.Ext(name) != "" && slices.Contains([]string{"", ".txt", ".rtf", "c", "5", path.Ext(name)}, rest) {
			return entry
		}
	}
	return ""
}

func (l layer) checkMisnamed(name string) error {
	if entry := l.misnamed(name); entry != "" {
		return fmt.Errorf("%s: this file is not read under that name; rename it to %s", path.Join(l.dir, entry), name)
	}
	return nil
}

// typoFor returns the entry that looks like a misspelling of a missing file or folder.
func (l layer) typoFor(part string) (string, bool) {
	if l.hasAnyOf(part) || l.misnamed(part) != "" {
		return "", false
	}
	alike := slices.DeleteFunc(slices.Clone(l.names), func(entry string) bool {
		return entry == entryPoint || entry == predictedEntryPoint || entry == "mods" || entry == "modules" || entry == "models" || entry == "tests" || strings.EqualFold(entry, "maps") || path.Ext(part) == "" && path.Ext(entry) != ""
	})
	return suggest.Nearest(part, alike)
}

// entryPointHint suggests why the folder has no game.lua.
func (l layer) entryPointHint() string {
	if l.hasAnyOf("module.json") {
		return "; it is a player's module, which a client runs with --module"
	}
	if entry := l.misnamed(entryPoint); entry != "" {
		return fmt.Sprintf("; rename %q to %s", entry, entryPoint)
	}
	for _, name := range l.names {
		if _, err := fs.Stat(l.fsys, path.Join(name, entryPoint)); err == nil {
			return fmt.Sprintf("; the folder %q inside it has one", name)
		}
	}
	if nearest, ok := suggest.Nearest(entryPoint, l.names); ok {
		return fmt.Sprintf("; is %q meant to be it?", nearest)
	}
	return ""
}
