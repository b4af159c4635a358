package saves

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestARunningRoomTakesTurnsWithThreeFiles(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	lock, dir := f.lock("a", "", false), f.roomDir("a")
	link := filepath.Join(t.TempDir(), "link") // It follows the first file, and keeps a new file from getting that one's number.
	var before []byte
	for i, size := range []int{9000, 10, 2 * blockBytes, 20, 5000, 30, 1} {
		body := noise(size)
		testkit.NoError(t, lock.Write(t.Context(), body))
		testkit.DeepEqual(t, testkit.Must(dir.read(newestFile, os.ReadFile)).body, body)
		if i == 0 {
			testkit.NoError(t, os.Link(dir.path(newestFile), link))
		} else {
			testkit.DeepEqual(t, testkit.Must(dir.read(previousFile, os.ReadFile)).body, before)
		}
		testkit.Equal(t, os.SameFile(testkit.Must(os.Stat(link)), testkit.Must(os.Stat(dir.path(newestFile)))), i%3 == 0)
		before = body
	}
	testkit.NoError(t, lock.Release(t.Context(), true))
	f.wantFiles("room-a", "room-a/final", "room-a/newest.save", "room-a/previous.save")
}

func TestTheFilesThatARoomStartsWithAreNeverWrittenOver(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	f.run("a", "one", "two")
	links := t.TempDir()
	for _, file := range []string{newestFile, previousFile} {
		testkit.NoError(t, os.Link(f.roomDir("a").path(file), filepath.Join(links, file)))
	}
	f.run("a", slices.Repeat([]string{"later"}, 6)...)
	testkit.Equal(t, string(testkit.Must(roomDir(links).read(newestFile, os.ReadFile)).body), "two")
	testkit.Equal(t, string(testkit.Must(roomDir(links).read(previousFile, os.ReadFile)).body), "one")
}

func TestAFailedWriteOverTheSpareLeavesBothSaves(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	lock := f.lock("a", "", false)
	for _, body := range []string{"one", "two", "three", "four"} {
		testkit.NoError(t, lock.Write(t.Context(), []byte(body)))
	}
	want := f.files()
	delete(want, "room-a/"+spareFile)
	testkit.NoError(t, os.Mkdir(f.roomDir("a").path(draftFile), 0o700))
	testkit.ErrorContains(t, lock.Write(t.Context(), []byte("five")), draftFile)
	testkit.Equal(t, maps.Equal(f.files(), want), true)
	testkit.NoError(t, lock.Write(t.Context(), []byte("six")))
	testkit.Equal(t, string(testkit.Must(f.Peek(t.Context(), "a"))), "six")
}

func TestThePreviousSaveKeepsItsNameUntilItIsReplaced(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	lock, dir := f.lock("a", "", false), f.roomDir("a")
	for _, body := range []string{"one", "two", "three"} {
		testkit.NoError(t, lock.Write(t.Context(), []byte(body)))
	}
	testkit.NoError(t, os.Remove(dir.path(newestFile))) // So nothing replaces the previous save in the next write.
	testkit.NoError(t, lock.Write(t.Context(), []byte("four")))
	testkit.Equal(t, string(testkit.Must(dir.read(previousFile, os.ReadFile)).body), "two")
	f.wantFiles("room-a", "room-a/newest.save", "room-a/previous.save")
}
