package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// MaxSize is the most bytes that a script or JSON file may have.
const MaxSize = 4 << 20

// Read returns a file's text as UTF-8 with "\n" line endings and no byte-order
// mark. Errors start with the name, and wrap causes such as [fs.ErrNotExist].
func Read(fsys fs.FS, name string) (string, error) { return ReadUpTo(fsys, name, MaxSize) }

// ReadUpTo is [Read] for a kind of file that has another limit on its bytes.
func ReadUpTo(fsys fs.FS, name string, limit int64) (string, error) {
	data, err := readBounded(fsys, name, limit)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return Decode(name, data)
}

func readBounded(fsys fs.FS, name string, limit int64) ([]byte, error) {
	errTooLarge := fmt.Errorf("the file is larger than the limit of %d MiB", limit>>20)
	// Look before opening: opening a named pipe waits for a writer.
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("this is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("this is not a regular file")
	case info.Size() > limit:
		return nil, errTooLarge
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	// The file may have grown since the call to Stat.
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, errTooLarge
	}
	return data, err
}
