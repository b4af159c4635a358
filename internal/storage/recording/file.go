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

// createFile creates the file for a room's recording. Only its owner may read the file, since it holds the room's
// seed and all that players sent. If the room had an earlier recording, createFile renames it and returns the new
// path as older.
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

// setAside renames an older recording, by adding the time of its last write to its name. The new name cannot be
// that of a room's recording, because the names of rooms have no dots.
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

// reserve creates an empty file under an unused name that starts with stem, and returns its path. The name has to
// be reserved, because os.Rename would silently replace an existing file.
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
