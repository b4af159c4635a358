package saves

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func keyMaker(key string) func() ([]byte, error) {
	return func() ([]byte, error) { return []byte(key), nil }
}

func TestAFolderHasOneServerAtATime(t *testing.T) {
	f := openAt(t, filepath.Join(t.TempDir(), "new", "data"), 0)
	lock := f.lock("a", "", false)
	testkit.ErrorContains(t, f.Close(), "still running")
	_, err := OpenFolder(f.dir, FolderConfig{})
	testkit.ErrorContains(t, err, f.dir, "another server")
	testkit.NoError(t, lock.Release(t.Context(), true))
	f.restart().wantFiles()
	testkit.ErrorIs(t, f.refusal("a"), errClosed)
}

func TestBadSettingsAreNamed(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	testkit.NoError(t, os.WriteFile(file, nil, 0o600))
	for dir, want := range map[string]string{"": "empty", file: file} {
		_, err := OpenFolder(dir, FolderConfig{})
		testkit.ErrorContains(t, err, want)
	}
	_, err := OpenFolder(t.TempDir(), FolderConfig{QuotaBytes: -1})
	testkit.ErrorContains(t, err, "negative")
}

func TestTheIdentityIsMadeOnceAndNeverReplaced(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	_, err := f.Identity(t.Context(), func() ([]byte, error) { return nil, errors.ErrUnsupported })
	testkit.ErrorIs(t, err, errors.ErrUnsupported)
	for _, key := range []string{"first", "second"} {
		if got := testkit.Must(f.Identity(t.Context(), keyMaker(key))); string(got) != "first" {
			t.Fatalf("got the key %q", got)
		}
		f = f.restart()
	}
	path := filepath.Join(f.dir, identityFile)
	for _, data := range damages(testkit.Must(os.ReadFile(path))) {
		testkit.NoError(t, os.WriteFile(path, data, 0o600))
		_, err := f.Identity(t.Context(), keyMaker("third"))
		testkit.ErrorIs(t, err, ErrDamaged, path, "backup")
		if f.files()[identityFile] != string(data) {
			t.Fatal("the damaged identity was replaced")
		}
	}
}

func TestRoomNamesAreChecked(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	for _, room := range []string{"", "..", "a/b", `a\b`, "Main", "a\n", "é", strings.Repeat("a", 65)} {
		testkit.ErrorContains(t, f.refusal(room), "1 to 64")
	}
	f.run("con", "world")
	f.wantFiles("room-con", "room-con/final", "room-con/newest.save")
}

func TestRoomsSaveSideBySide(t *testing.T) {
	f := openAt(t, t.TempDir(), 1<<20)
	rooms := []string{"a", "b", "lock", "-", strings.Repeat("z", 64)}
	var running sync.WaitGroup
	for _, room := range rooms {
		running.Go(func() { f.run(room, "old", room) })
	}
	running.Wait()
	for _, room := range rooms {
		f.lock(room, room, true)
	}
}

func TestAFullQuotaRefusesOnlyNewRooms(t *testing.T) {
	// A directory, a save and a mark make three blocks a room.
	f := openAt(t, t.TempDir(), 6*diskBlock)
	f.run("a", "A")
	f.run("b", "B")
	testkit.ErrorIs(t, f.refusal("c"), ErrQuota, "24576")
	f = f.restart()
	testkit.ErrorIs(t, f.refusal("c"), ErrQuota)
	f.run("main", "M")

	a := f.lock("a", "A", true)
	testkit.ErrorIs(t, f.refusal("c"), ErrQuota)
	b := f.lock("b", "B", true)
	f.lock("c", "", false) // running rooms do not count
	testkit.NoError(t, a.Delete(t.Context()))
	f.lock("d", "", false)
	testkit.NoError(t, b.Write(t.Context(), noise(3*diskBlock)))
	testkit.NoError(t, b.Release(t.Context(), false))
	testkit.ErrorIs(t, f.refusal("a"), ErrQuota)
}
