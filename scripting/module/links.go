package module

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

const maxLinks = 32 // the most symbolic links that are followed to reach one file

var errLeadsOut = errors.New("this link leads out of the module; copy the file instead")

// confined is a file system that follows a symbolic link only if the target is inside that file system. A server
// sends its modules to every client, so a link must not expose a file from outside the module.
type confined struct{ fsys fs.FS }

func (c confined) Open(name string) (fs.File, error) {
	name, err := c.resolve(name)
	if err != nil {
		return nil, err
	}
	return c.fsys.Open(name)
}

func (c confined) Stat(name string) (fs.FileInfo, error) {
	name, err := c.resolve(name)
	if err != nil {
		return nil, err
	}
	return fs.Stat(c.fsys, name)
}

// resolve follows the symbolic links in name, and returns the resulting path.
func (c confined) resolve(name string) (string, error) {
	resolved, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(resolved, rest[0])
		if rest = rest[1:]; !fs.ValidPath(next) {
			return "", errLeadsOut
		}
		info, err := fs.Lstat(c.fsys, next)
		if err != nil {
			return "", err
		}
		if next == "." || info.Mode()&fs.ModeSymlink == 0 {
			resolved = next
			continue
		}
		target, err := fs.ReadLink(c.fsys, next)
		switch links++; {
		case err != nil:
			return "", err
		case links > maxLinks:
			return "", errors.New("this link leads round in a circle")
		case filepath.IsAbs(target) || path.IsAbs(filepath.ToSlash(target)):
			return "", errLeadsOut
		}
		rest = append(strings.Split(filepath.ToSlash(target), "/"), rest...)
	}
	return resolved, nil
}
