package filetree

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// Resolve follows the symbolic links in a path, and returns where the file really is. A link that is absolute, or
// leads out of fsys, is an error. The folder base and those above it count as real folders even if they are links.
func Resolve(fsys fs.FS, base, name string) (string, error) {
	done, rest := ".", name
	for links := 0; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		if done = path.Join(done, part); rest != "" && strings.HasPrefix(base+"/", done+"/") {
			continue
		}
		target, err := linkTarget(fsys, done)
		switch {
		case err != nil:
		case target == "":
			continue
		case links == maxDepth:
			err = errors.New("its links form a loop")
		case filepath.IsAbs(target) || path.IsAbs(target) || !fs.ValidPath(path.Join(path.Dir(done), target)):
			err = fmt.Errorf("the link %s is absolute, or leads out of the game's folder", done)
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", name, cause(err))
		}
		done, rest, links = ".", path.Join(path.Dir(done), target, rest), links+1
	}
	return done, nil
}

// linkTarget returns the slash path that a link holds, or "" for a file that is not a link.
func linkTarget(fsys fs.FS, name string) (string, error) {
	if info, err := fs.Lstat(fsys, name); err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return "", err
	}
	target, err := fs.ReadLink(fsys, name)
	return filepath.ToSlash(target), err
}
