package filetree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// maxDepth ends the walk in a loop of symbolic links, on a file system where os.SameFile cannot detect the loop.
const maxDepth = 32

// File is a file that Find found.
type File struct {
	Path string // in the file system: "assets/units/mage.json"
	Name string // below the folder, without the extension: "units/mage"
}

// List returns the entries of one folder, sorted by name.
func List(fsys fs.FS, dir string) ([]fs.DirEntry, error) {
	// Look before opening: opening a named pipe waits for a writer.
	info, err := fs.Stat(fsys, dir)
	if err != nil {
		return nil, cause(err)
	}
	if !info.IsDir() {
		return nil, errors.New("this is a file, not a folder")
	}
	entries, err := fs.ReadDir(fsys, dir)
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return ignored(e.Name()) }), cause(err)
}

// Find returns the files at any depth below dir that have an extension, such as
// ".json", in any letter case, and the paths of the other files. It follows links.
// After an error, the results hold what could be read.
func Find(fsys fs.FS, dir, extension string) (files []File, others []string, err error) {
	dir = path.Clean(dir)
	paths, err := All(fsys, dir)
	errs := []error{err}
	pathOf := map[string]string{}
	for _, p := range paths {
		if !strings.EqualFold(path.Ext(p), extension) {
			others = append(others, p)
			continue
		}
		name := strings.TrimPrefix(strings.TrimSuffix(p, path.Ext(p)), dir+"/")
		if first, taken := pathOf[name]; taken {
			errs = append(errs, fmt.Errorf("%s: %s has the same name; remove one of them", p, first))
			continue
		}
		pathOf[name] = p
		files = append(files, File{p, name})
	}
	return files, others, errors.Join(errs...)
}

// All is like Find, but returns the path of every file, whatever its extension.
func All(fsys fs.FS, dir string) (paths []string, err error) {
	dir = path.Clean(dir)
	w := walker{fsys: fsys}
	w.visit(dir, nil)
	if len(w.paths) == 1 && w.paths[0] == dir {
		return nil, fmt.Errorf("%s: this is a file, not a folder", dir)
	}
	return w.paths, errors.Join(w.errs...)
}

type walker struct {
	fsys  fs.FS
	paths []string
	errs  []error
}

func (w *walker) visit(name string, above []fs.FileInfo) {
	info, err := fs.Stat(w.fsys, name)
	switch {
	case err != nil:
	case !info.IsDir():
		w.paths = append(w.paths, name)
	case slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(a, info) }):
		err = errors.New("this link leads to a folder that contains it")
	case len(above) > maxDepth:
		err = fmt.Errorf("folders nest deeper than the limit of %d", maxDepth)
	default:
		var entries []fs.DirEntry
		entries, err = List(w.fsys, name)
		for _, entry := range entries {
			w.visit(path.Join(name, entry.Name()), append(above, info))
		}
	}
	if err != nil {
		w.errs = append(w.errs, fmt.Errorf("%s: %w", name, cause(err)))
	}
}

// cause strips the system call and the path from an error, since the caller names the file itself.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// ignored reports whether a name is hidden, a backup, or an operating system's own.
func ignored(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") ||
		strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#") ||
		strings.HasSuffix(name, ":zone.identifier") || strings.Contains(name, "___jb_") ||
		slices.Contains([]string{".swp", ".swo", ".bak", ".orig", ".tmp"}, path.Ext(name)) ||
		slices.Contains([]string{"thumbs.db", "desktop.ini", "__macosx", "icon\r"}, name)
}
