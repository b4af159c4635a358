package saves

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
)

// The files in a room's directory.
const (
	newestFile   = "newest.save"
	previousFile = "previous.save"
	// finalFile holds the checksum of the save that the room stopped with. If an operator copies in another save,
	// the checksum does not match, so that save does not count as final.
	finalFile = "final"
	// damagedFile names a save that was set aside, by a number from 1.
	damagedFile = "damaged-%d.save"
	// copyFile names a copy of a save from which data was dropped, by a number from 1.
	copyFile = "before-loss-%d.save"
	// draftFile is a file that is being written. It is never read.
	draftFile = "draft.tmp"
	// spareFile is an outdated save of a running room, which becomes the next draft. It is never read. Writing over
	// a file costs the file system far less than making one and deleting another.
	spareFile = "spare.tmp"
)

// diskBlock is the unit in which most file systems give out space.
const diskBlock = 4096

// roomDir is the path of one room's files. It exists from the room's first save on.
type roomDir string

func (d roomDir) path(file string) string { return filepath.Join(string(d), file) }

// A loadedSave is a good save from the disk. Its body is nil if the room has no save.
type loadedSave struct {
	body     []byte
	checksum uint64
	fallback bool  // the body comes from the previous save
	damage   error // what is wrong with the newest save, if damage is the reason for the fallback
}

// A fileReader is os.ReadFile for the holder of a room's lock, and readSettled for everyone else.
type fileReader func(path string) ([]byte, error)

func (d roomDir) read(file string, readFile fileReader) (loadedSave, error) {
	data, err := readFile(d.path(file))
	if err != nil {
		return loadedSave{}, err
	}
	body, err := Unseal(data)
	if err != nil {
		return loadedSave{}, fmt.Errorf("%s: %w", d.path(file), err)
	}
	return loadedSave{body: body, checksum: checksumOf(data), fallback: file == previousFile}, nil
}

// load returns the newest good save. If it has to fall back past a damaged file, it moves that file aside.
func (d roomDir) load(log *slog.Logger) (loadedSave, error) {
	found, err := d.find(os.ReadFile)
	if found.damage == nil {
		return found, err
	}
	aside, err := d.setAside(newestFile, damagedFile)
	if err != nil {
		return loadedSave{}, fmt.Errorf("%w; setting it aside: %w", found.damage, err)
	}
	log.Error("the newest save is damaged, so the room goes back to the one before", "error", found.damage, "keptAs", aside)
	return found, nil
}

// find returns the newest good save, and changes nothing.
func (d roomDir) find(readFile fileReader) (loadedSave, error) {
	newest, newestErr := d.read(newestFile, readFile)
	damaged := errors.Is(newestErr, ErrDamaged)
	if !damaged && !errors.Is(newestErr, fs.ErrNotExist) {
		return newest, newestErr
	}
	previous, err := d.read(previousFile, readFile)
	switch {
	case err == nil && damaged:
		previous.damage = newestErr
		return previous, nil
	case err == nil: // A write was stopped between its two renames.
		return previous, nil
	case damaged && errors.Is(err, fs.ErrNotExist):
		err = newestErr
	case damaged:
		err = fmt.Errorf("%w; %w", newestErr, err)
	case errors.Is(err, fs.ErrNotExist):
		return loadedSave{}, nil
	}
	if errors.Is(err, ErrNewer) {
		return loadedSave{}, err
	}
	return loadedSave{}, fmt.Errorf("%w; there is no good save: restore %s from a backup, or move it away to start the room anew", err, d)
}

// setAside moves a file to the first name of a numbered pattern that is not in use.
func (d roomDir) setAside(file, pattern string) (string, error) {
	for n := 1; ; n++ {
		aside := d.path(fmt.Sprintf(pattern, n))
		if _, err := os.Lstat(aside); errors.Is(err, fs.ErrNotExist) {
			return aside, os.Rename(d.path(file), aside)
		} else if err != nil {
			return "", err
		}
	}
}

// keepCopy puts body in a file of its own, and returns the path.
func (d roomDir) keepCopy(body []byte) (string, error) {
	if _, err := writeDraft(d.path(draftFile), body); err != nil {
		return "", err
	}
	path, err := d.setAside(draftFile, copyFile)
	if err != nil {
		return "", err
	}
	return path, syncDir(string(d))
}

func finalMark(checksum uint64) []byte { return strconv.AppendUint(nil, checksum, 16) }

// markFinal notes that the room stopped with this save. It needs no temporary file and no sync: a mark that a
// power cut loses or cuts short reads as not final, which is always safe.
func (d roomDir) markFinal(checksum uint64) error {
	if err := os.WriteFile(d.path(finalFile), finalMark(checksum), 0o600); err != nil {
		return errors.Join(err, remove(d.path(finalFile)))
	}
	return nil
}

// takeFinal reports whether the room stopped with this save, and durably removes the mark.
func (d roomDir) takeFinal(checksum uint64) (bool, error) {
	mark, err := os.ReadFile(d.path(finalFile))
	if unlessMissing(err) != nil {
		return false, err
	}
	if err := remove(d.path(finalFile)); err != nil {
		return false, err
	}
	return bytes.Equal(mark, finalMark(checksum)), unlessMissing(syncDir(string(d)))
}

// deleteSaves removes the older save first, so that a crash in between cannot take the room back in time.
func (d roomDir) deleteSaves() error {
	for _, file := range []string{previousFile, newestFile} {
		if err := remove(d.path(file)); err != nil {
			return err
		}
	}
	return unlessMissing(syncDir(string(d)))
}

// cleanUp removes what writes have left beside the saves. It ignores failures, since the leftovers do no harm.
func (d roomDir) cleanUp() {
	_ = os.Remove(d.path(draftFile))
	_ = os.Remove(d.path(spareFile))
	if info, err := os.Lstat(string(d)); err == nil && info.IsDir() {
		_ = os.Remove(string(d)) // This succeeds only if the directory is empty.
	}
}

// diskBytes returns the space that the directory and its files take. It leaves out what it cannot read.
func (d roomDir) diskBytes() int64 {
	entries, err := os.ReadDir(string(d))
	if errors.Is(err, fs.ErrNotExist) {
		return 0
	}
	blocks := int64(1)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			blocks += max(1, (info.Size()+diskBlock-1)/diskBlock)
		}
	}
	return blocks * diskBlock
}
