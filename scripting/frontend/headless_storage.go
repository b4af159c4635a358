package frontend

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// folderStorage keeps a file for each key.
type folderStorage string

func (s folderStorage) path(key string) (string, error) {
	if key == "" || len(key) > 100 || strings.Trim(key, keyLetters+"-") != "" {
		return "", fmt.Errorf("the key %.120q is not 1 to 100 lowercase letters, digits and hyphens", key)
	}
	return filepath.Join(string(s), key+".storage"), nil
}

func (s folderStorage) Load(key string) ([]byte, error) {
	path, err := s.path(key)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Save writes a temporary file and renames it, so that a crash leaves either the old data or the
// new.
func (s folderStorage) Save(key string, data []byte) error {
	path, err := s.path(key)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(string(s), key+".*.new")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}

func (s folderStorage) SetAside(key string) (string, error) {
	path, err := s.path(key)
	for n := 1; err == nil; n++ {
		aside := fmt.Sprintf("%s.damaged-%d", path, n)
		if _, err = os.Lstat(aside); errors.Is(err, fs.ErrNotExist) {
			return aside, os.Rename(path, aside)
		}
	}
	return "", err
}

// memoryStorage keeps data only for as long as its host exists.
type memoryStorage map[string][]byte

func (s memoryStorage) Load(key string) ([]byte, error) { return slices.Clone(s[key]), nil }

func (s memoryStorage) Save(key string, data []byte) error {
	s[key] = slices.Clone(data)
	return nil
}

func (s memoryStorage) SetAside(key string) (string, error) {
	for n := 1; ; n++ {
		if aside := fmt.Sprintf("%s-damaged-%d", key, n); s[aside] == nil {
			s[aside] = s[key]
			delete(s, key)
			return aside, nil
		}
	}
}
