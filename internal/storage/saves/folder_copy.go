package saves

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxCopyPasses limits how often Update starts again because a room has appeared.
const maxCopyPasses = 100

// A FolderCopy is a copy of a data folder that a server may be using. In the copy every room has stopped as in a crash.
type FolderCopy struct {
	from, to string
	copied   map[string]fs.FileInfo // the originals, by their paths within the folder
}

// NewFolderCopy prepares a copy into an empty directory.
func NewFolderCopy(from, to string) *FolderCopy {
	return &FolderCopy{from: from, to: to, copied: map[string]fs.FileInfo{}}
}

// Update copies the files that have changed since the last update. Afterwards no room's save is older than the call.
// If a room appears meanwhile, Update starts again, so that the room fits the save of the room that created it.
func (c *FolderCopy) Update() error {
	rooms, err := c.roomDirs()
	for passes := 0; err == nil; passes++ {
		if passes == maxCopyPasses {
			return errors.New("rooms are created faster than they can be copied; try again at a quieter time")
		}
		if err := c.pass(rooms); err != nil {
			return err
		}
		before := rooms
		rooms, err = c.roomDirs()
		if !slices.ContainsFunc(rooms, func(room string) bool { _, had := slices.BinarySearch(before, room); return !had }) {
			break
		}
	}
	return err
}

func (c *FolderCopy) roomDirs() (names []string, err error) {
	entries, err := os.ReadDir(c.from)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), roomPrefix) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

func (c *FolderCopy) pass(rooms []string) error {
	files := []string{identityFile}
	for _, room := range append(slices.Clip(rooms), ticketsDir) { // The tickets are copied like a room that has only other files.
		// Whenever a write has taken the newest save away, the previous save is that one or a later one.
		files = append(files, filepath.Join(room, newestFile), filepath.Join(room, previousFile))
		entries, err := os.ReadDir(filepath.Join(c.from, room))
		if unlessMissing(err) != nil {
			return err
		}
		for _, entry := range entries {
			if !slices.Contains([]string{newestFile, previousFile, finalFile, draftFile, spareFile}, entry.Name()) && entry.Type().IsRegular() {
				files = append(files, filepath.Join(room, entry.Name()))
			}
		}
	}
	gone := maps.Clone(c.copied)
	for _, file := range files {
		if err := c.copy(file); err == nil {
			delete(gone, file)
		} else if unlessMissing(err) != nil {
			return err
		}
	}
	for file := range gone {
		delete(c.copied, file)
		if err := remove(filepath.Join(c.to, file)); err != nil {
			return err
		}
	}
	return nil
}

func (c *FolderCopy) copy(file string) error {
	from, to := filepath.Join(c.from, file), filepath.Join(c.to, file)
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	if old := c.copied[file]; old != nil && os.SameFile(old, info) && old.ModTime().Equal(info.ModTime()) {
		return nil
	}
	data, err := readSettled(from)
	if err != nil {
		return err
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), os.WriteFile(to, data, 0o600)); err != nil {
		return fmt.Errorf("copying %s: %s", file, err.Error()) // Unwrapped, so that it cannot pass for a missing original.
	}
	c.copied[file] = info
	return nil
}

// Finish makes the copy outlast a power cut, and moves it to its final path.
func (c *FolderCopy) Finish(path string) error {
	err := filepath.WalkDir(c.to, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		} else if entry.IsDir() {
			return syncDir(name)
		}
		file, err := os.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(file.Sync(), file.Close())
	})
	if err != nil {
		return err
	}
	if err := os.Rename(c.to, path); err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}
