package module

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles/jsonfile"
	"github.com/tickwire/tickwire/internal/suggest"
)

const (
	manifestFile     = "module.json"
	settingsFile     = "config.json"
	actionsFile      = "inputs.json"
	translationsFile = "localization.csv"

	maxFiles = 4096
	maxPath  = 255
)

var (
	topFiles   = []string{manifestFile, settingsFile, actionsFile, translationsFile}
	topFolders = []string{"scripts", "images", "sounds", "ui"}

	textExtensions  = []string{".json", ".csv", ".lua", ".uxml", ".uss"}
	mediaExtensions = slices.Concat(images.extensions, sounds.extensions, []string{".uxml", ".uss"})
)

// A file is one file of a module. Text is held as UTF-8 with "\n" line endings, however it was saved.
type file struct {
	path string // as on the author's disk
	data []byte
}

// files are keyed by their paths in lower case, so that a module that works on a
// disk that ignores letter case works everywhere.
type files map[string]file

// File returns a file by its path inside the module, such as "images/dot.png". Letter
// case is ignored, and backslashes are slashes. Text comes as UTF-8. The caller must
// not change the bytes. The error wraps [fs.ErrNotExist].
func (m *Module) File(name string) ([]byte, error) {
	key := path.Clean(strings.TrimLeft(strings.ReplaceAll(name, `\`, "/"), "/"))
	if !fs.ValidPath(key) {
		return nil, missingError(fmt.Sprintf("%.100q leads out of the module", name))
	}
	if f, ok := m.files[strings.ToLower(key)]; ok {
		return f.data, nil
	}
	return nil, missingError(fmt.Sprintf("there is no %.100q%s", name, suggest.Hint(key, m.Files())))
}

// Files returns the paths of the module's files, sorted.
func (m *Module) Files() []string {
	var paths []string
	for _, f := range m.files.sorted() {
		paths = append(paths, f.path)
	}
	return paths
}

type missingError string

func (e missingError) Error() string { return string(e) }
func (missingError) Unwrap() error   { return fs.ErrNotExist }

func (all files) sorted() (list []file) {
	for _, key := range slices.Sorted(maps.Keys(all)) {
		list = append(list, all[key])
	}
	return list
}

func (all files) add(f file) error {
	key := strings.ToLower(f.path)
	if first, taken := all[key]; taken {
		return fmt.Errorf("%s has the same name; remove one of them", first.path)
	}
	if len(all) == maxFiles {
		return fmt.Errorf("the module has more than the limit of %d files", maxFiles)
	}
	all[key] = f
	return nil
}

// json parses a file of the module. It returns nil for a file that is missing or blank.
func (all files) json(name string) (*jsonfile.Node, error) {
	f := all[name]
	if strings.TrimSpace(string(f.data)) == "" {
		return nil, nil
	}
	return jsonfile.Parse(f.path, string(f.data))
}

// whyUnused says why a file does not belong in a module, or returns "" if it does.
func whyUnused(name string) string {
	top, _, nested := strings.Cut(strings.ToLower(name), "/")
	switch {
	case !fs.ValidPath(name) || len(name) > maxPath || strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '\\' || r == ':' }):
		return "its name is too long, or has a character that some systems forbid"
	case !nested && slices.Contains(topFiles, top):
		return ""
	case !nested || !slices.Contains(topFolders, top):
		return "it is outside " + strings.Join(topFolders, ", ")
	case top == "scripts" && extension(name) != ".lua":
		return "a script's name ends in .lua"
	case top != "scripts" && !slices.Contains(mediaExtensions, extension(name)):
		return "its name ends in none of " + strings.Join(mediaExtensions, ", ")
	}
	return ""
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }
