package saves

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// writeDraft seals body, writes it to path and syncs it. A file that is there keeps its disk blocks. After an error
// there is no file at path.
func writeDraft(path string, body []byte) (checksum uint64, err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	if checksum, err = sealTo(file, body); err == nil {
		err = cutOffRest(file)
	}
	if err == nil {
		err = syncFile(file)
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return 0, errors.Join(err, remove(path))
	}
	return checksum, nil
}

// replaceFile puts the sealed body at path, whole or not at all, by way of a draft in the same directory.
func replaceFile(path, draft string, body []byte) error {
	if _, err := writeDraft(draft, body); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return errors.Join(err, remove(draft))
	}
	return syncDir(filepath.Dir(path))
}

// cutOffRest ends a file where it has been written up to.
func cutOffRest(file *os.File) error {
	size, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	return file.Truncate(size)
}

// makeDir creates a private directory and its missing parents, and syncs them so that they outlast a power
// cut.
func makeDir(dir string) error {
	parent := filepath.Dir(dir)
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || parent == dir {
		return err
	}
	if err := makeDir(parent); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return syncDir(parent)
}

// syncDir makes the entries of dir outlast a power cut, if the operating system supports that.
func syncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := syncFile(file); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

func remove(path string) error { return unlessMissing(os.Remove(path)) }

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
