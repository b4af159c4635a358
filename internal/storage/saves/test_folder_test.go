package saves

import (
	"bytes"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

// noise does not compress.
func noise(size int) []byte {
	data := make([]byte, size)
	testkit.Must(rand.NewChaCha8([32]byte{}).Read(data))
	return data
}

// damages lists data cut at each byte, changed at each byte, and made longer.
func damages(data []byte) [][]byte {
	all := [][]byte{append(bytes.Clone(data), 0)}
	for i := range data {
		changed := bytes.Clone(data)
		changed[i] ^= 1 << (i % 8)
		all = append(all, data[:i], changed)
	}
	return all
}

// testFolder is an open Folder with its log.
type testFolder struct {
	*Folder
	t      *testing.T
	logged testkit.Log
}

func openAt(t *testing.T, dir string, quota int64) *testFolder {
	f := &testFolder{t: t}
	f.Folder = testkit.Must(OpenFolder(dir, FolderConfig{QuotaBytes: quota, Logger: f.logged.Logger()}))
	t.Cleanup(func() { testkit.NoError(t, f.dirLock.Close()) })
	return f
}

func (f *testFolder) restart() *testFolder {
	testkit.NoError(f.t, f.Close())
	return openAt(f.t, f.dir, f.quota.limit)
}

// run locks a room, writes each body and stops cleanly.
func (f *testFolder) run(room string, bodies ...string) {
	lock, _, err := f.Lock(f.t.Context(), room)
	testkit.NoError(f.t, err)
	for _, body := range bodies {
		testkit.NoError(f.t, lock.Write(f.t.Context(), []byte(body)))
	}
	testkit.NoError(f.t, lock.Release(f.t.Context(), true))
}

// lock checks what the room left behind. An empty body stands for no save.
func (f *testFolder) lock(room, body string, final bool) Lock {
	f.t.Helper()
	lock, save, err := f.Lock(f.t.Context(), room)
	if err != nil || string(save.Body) != body || (save.Body == nil) != (body == "") || save.Final != final {
		f.t.Fatalf("got %q, final %v, %v; want %q, final %v", save.Body, save.Final, err, body, final)
	}
	return lock
}

// refusal locks a room that cannot be had, and checks that no file changes.
func (f *testFolder) refusal(room string) error {
	f.t.Helper()
	before := f.files()
	_, _, err := f.Lock(f.t.Context(), room)
	if after := f.files(); !maps.Equal(before, after) {
		f.t.Fatalf("the files changed from %q to %q", before, after)
	}
	return err
}

func (f *testFolder) put(room, file string, data []byte) {
	testkit.NoError(f.t, os.MkdirAll(string(f.roomDir(room)), 0o700))
	testkit.NoError(f.t, os.WriteFile(f.roomDir(room).path(file), data, 0o600))
}

// files gives the contents of everything but the lock, by path.
func (f *testFolder) files() map[string]string {
	files := map[string]string{}
	testkit.NoError(f.t, fs.WalkDir(os.DirFS(f.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." || path == lockFile {
			return err
		}
		files[path] = ""
		if !entry.IsDir() {
			files[path] = string(testkit.Must(os.ReadFile(filepath.Join(f.dir, path))))
		}
		return nil
	}))
	return files
}

func (f *testFolder) wantFiles(want ...string) {
	f.t.Helper()
	if got := slices.Sorted(maps.Keys(f.files())); !slices.Equal(got, want) {
		f.t.Fatalf("the folder holds %q, want %q", got, want)
	}
}
