package recording

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const extension = ".replay"

// createFile makes a room's file. It is private, since it holds the room's seed and
// all that players sent. older is where the room's previous recording has gone, if it had one.
func createFile(dir, room string) (file *os.File, older string, err error) {
	name := room + extension
	if !filepath.IsLocal(name) || filepath.Base(name) != name {
		return nil, "", fmt.Errorf("the room's name %q cannot name a file", room)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, "", err
	}
	path := filepath.Join(dir, name)
	if older, err = setAside(path); err != nil {
		return nil, "", err
	}
	file, err = createNew(path)
	return file, older, err
}

// removeFile undoes createFile.
func removeFile(path, older string) error {
	if older != "" {
		return os.Rename(older, path)
	}
	return os.Remove(path)
}

func createNew(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// setAside renames an older recording after the time of its last write. The new name
// cannot be that of a room's recording, because the names of rooms have no dots.
func setAside(path string) (newPath string, err error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	free, err := reserve(strings.TrimSuffix(path, extension) + info.ModTime().UTC().Format(".20060102-150405"))
	if err != nil {
		return "", err
	}
	if err := os.Rename(path, free); err != nil {
		return "", errors.Join(err, os.Remove(free))
	}
	return free, nil
}

// reserve makes an empty file under a name that was free, because a rename replaces
// whatever it finds.
func reserve(stem string) (path string, err error) {
	path = stem + extension
	for n := 2; ; n++ {
		file, err := createNew(path)
		if err == nil {
			return path, file.Close()
		} else if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		path = fmt.Sprint(stem, "_", n, extension)
	}
}
