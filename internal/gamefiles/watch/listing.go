package watch

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"github.com/tickwire/tickwire/internal/gamefiles/filetree"
)

// A listing holds files by their slash paths.
type listing map[string]fs.FileInfo

func (l listing) equal(other listing) bool {
	return maps.EqualFunc(l, other, func(a, b fs.FileInfo) bool {
		return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
	})
}

// hasLost reports whether a file has gone or been emptied since an earlier listing.
func (l listing) hasLost(earlier listing) bool {
	for name, was := range earlier {
		if file := l[name]; file == nil || file.Size() == 0 && was.Size() > 0 {
			return true
		}
	}
	return false
}

type walk struct {
	fsys    fs.FS
	matters func(string) bool
	files   listing
	folders []string
}

// visit lists a file or folder, and follows links. It skips what it cannot read, since loading the game
// reports that.
func (w *walk) visit(name string, above []fs.FileInfo) {
	info, err := fs.Stat(w.fsys, name)
	switch {
	case err != nil:
	case !info.IsDir():
		w.files[name] = info
	case !slices.ContainsFunc(above, func(a fs.FileInfo) bool { return os.SameFile(a, info) }):
		w.folders = append(w.folders, name)
		entries, _ := filetree.List(w.fsys, name)
		for _, entry := range entries {
			if inside := path.Join(name, entry.Name()); w.matters(inside) {
				w.visit(inside, append(above, info))
			}
		}
	}
}
