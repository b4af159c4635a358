package saves

import (
	"path/filepath"

	"github.com/gofrs/flock"
)

// ViewFolder returns a store that lists the rooms of a data folder and peeks at their saves, even while a server
// uses the folder. The store is closed from the start, so it changes nothing.
func ViewFolder(dir string) Store {
	return &Folder{dir: filepath.Clean(dir), dirLock: flock.New(filepath.Join(dir, lockFile)), closed: true}
}
