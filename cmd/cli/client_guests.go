package cli

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/tickwire/tickwire/netsync/transport"
)

// lockGuest returns the first of a server's guest secrets in the storage folder that no other client is using, or a
// new secret if all are in use. The secret stays locked until unlock is called or the process ends.
func lockGuest(storage string, server transport.URL) (secret string, unlock func() error, err error) {
	// Only the server that a pin stands for can receive the secret, and the nodes of a cluster share their pin.
	id := "host " + server.Host
	if server.Pin != "" {
		id = "pin " + server.Pin
	}
	hash := sha256.Sum256([]byte(strings.ToLower(id)))
	dir := filepath.Join(storage, "guests", fmt.Sprintf("%x", hash[:16]))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", nil, err
	}
	for n := 1; ; n++ {
		path := filepath.Join(dir, strconv.Itoa(n))
		lock := flock.New(path+".lock", flock.SetPermissions(0o600))
		if isFree, err := lock.TryLock(); err != nil {
			return "", nil, err
		} else if !isFree {
			continue
		}
		if secret, err = readOrMakeSecret(path + ".secret"); err != nil {
			return "", nil, errors.Join(err, lock.Unlock())
		}
		return secret, lock.Unlock, nil
	}
}

// readOrMakeSecret has a new secret on the disk before it is used, since the guest's profile is lost without it.
func readOrMakeSecret(path string) (string, error) {
	stored, err := os.ReadFile(path)
	if len(stored) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return strings.TrimSpace(string(stored)), err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return "", err
	}
	secret := rand.Text()
	_, err = fmt.Fprintln(file, secret)
	return secret, cmp.Or(err, file.Sync(), file.Close())
}
