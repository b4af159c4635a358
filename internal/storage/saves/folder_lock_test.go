package saves

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestOnlyACleanStopIsFinal(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	f.run("a", "one", "two")
	f = f.restart()
	testkit.NoError(t, f.lock("a", "two", true).Release(t.Context(), true))
	testkit.NoError(t, f.lock("a", "two", true).Release(t.Context(), false))
	testkit.NoError(t, f.lock("a", "two", false).Release(t.Context(), true))

	f.lock("a", "two", true)
	testkit.NoError(t, f.dirLock.Close()) // as when the process dies, before any write
	openAt(t, f.dir, 0).lock("a", "two", false)
}

func TestASaveFromABackupIsNotFinal(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	f.run("a", "today")
	f.put("a", newestFile, Seal(nil, []byte("yesterday")))
	f.lock("a", "yesterday", false)
}

func TestALockIsSoleAndEnds(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	f.run("a", "one", "two")
	lock := f.lock("a", "two", true)
	testkit.ErrorContains(t, f.refusal("a"), "running already")
	testkit.NoError(t, lock.Delete(t.Context()))
	f.lock("a", "", false)
	testkit.ErrorIs(t, lock.Write(t.Context(), []byte("late")), errEnded)
	testkit.ErrorIs(t, lock.Release(t.Context(), true), errEnded)
	testkit.ErrorIs(t, lock.Delete(t.Context()), errEnded)
	f.wantFiles()
}

func TestDamageAtAnyByteGivesThePreviousSave(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	f.run("a", "one", "two")
	all := damages(Seal(nil, []byte("two")))
	for _, data := range all {
		f.put("a", newestFile, data)
		lock := f.lock("a", "one", false)
		testkit.NoError(t, lock.Write(t.Context(), []byte("two")))
		testkit.NoError(t, lock.Release(t.Context(), true))
	}
	testkit.NoError(t, f.lock("a", "two", true).Delete(t.Context()))
	files := f.files()
	for i, data := range all {
		name := fmt.Sprintf(damagedFile, i+1)
		if kept, ok := files["room-a/"+name]; !ok || kept != string(data) || !strings.Contains(f.logged.String(), name) {
			t.Errorf("%s was not kept and logged", name)
		}
	}
}

func TestWithoutAGoodSaveNothingChanges(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	f.run("a", "one")
	newest, previous := f.roomDir("a").path(newestFile), f.roomDir("a").path(previousFile)
	for _, data := range damages(Seal(nil, []byte("one"))) {
		f.put("a", newestFile, data)
		testkit.ErrorIs(t, f.refusal("a"), ErrDamaged, newest, "backup")
	}
	f.put("a", previousFile, nil)
	testkit.ErrorIs(t, f.refusal("a"), ErrDamaged, newest, previous)
	testkit.NoError(t, os.Remove(newest))
	testkit.ErrorIs(t, f.refusal("a"), ErrDamaged, previous)
}

func TestOnlyDamageIsAReasonToFallBack(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	f.run("a", "one", "two")
	newest := f.roomDir("a").path(newestFile)
	f.put("a", newestFile, framed(2, nil))
	testkit.ErrorIs(t, f.refusal("a"), ErrNewer, newest)
	testkit.NoError(t, os.Remove(newest))
	testkit.NoError(t, os.Mkdir(newest, 0o700))
	testkit.ErrorContains(t, f.refusal("a"), newest)
}

func TestAKillInAWriteLeavesTheLastSaveAndNoLitter(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	f.put("first", draftFile, []byte("half"))
	f.put("renaming", previousFile, Seal(nil, []byte("one")))
	f.put("renaming", draftFile, Seal(nil, []byte("two")))
	f.put("renaming", spareFile, Seal(nil, []byte("zero")))
	f = f.restart()
	f.wantFiles("room-renaming", "room-renaming/previous.save")
	f.lock("first", "", false)
	f.lock("renaming", "one", false)
}
