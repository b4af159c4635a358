package accounts

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// elsewhereFile names the database that a data folder's saves go with, if that is not the folder's own.
const elsewhereFile = "accounts.elsewhere"

// ErrElsewhere is the cause when a data folder's saves go with a database outside the folder.
var ErrElsewhere = errors.New("pass it as --db")

// In returns the path of the SQLite database in a data folder.
func In(dataFolder string) string { return filepath.Join(dataFolder, "accounts.db") }

// Of is like In, but fails if the folder's saves go with another database.
func Of(dataFolder string) (location string, err error) {
	other, err := os.ReadFile(filepath.Join(dataFolder, elsewhereFile))
	if err == nil {
		return "", fmt.Errorf("the saves in %s go with the database %s; %w", dataFolder, strings.TrimSpace(string(other)), ErrElsewhere)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	return In(dataFolder), nil
}

// IsIn reports whether a location is that of a data folder's own database.
func IsIn(dataFolder, location string) bool {
	folder, _ := os.Stat(dataFolder) // A folder that is missing is the same as no other.
	parent, _ := os.Stat(filepath.Dir(location))
	return os.SameFile(folder, parent) && filepath.Base(location) == filepath.Base(In(dataFolder))
}

// Pair notes in a data folder which database its saves go with.
func Pair(dataFolder, location string) error {
	note := filepath.Join(dataFolder, elsewhereFile)
	if !IsIn(dataFolder, location) {
		return os.WriteFile(note, []byte(Describe(location)+"\n"), 0o600)
	}
	return os.RemoveAll(note)
}
