package saves

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestOnlyACleanStopIsFinal(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	f.run("a", "one", "two")
	f = f.restart()
	check(f.claim("a", "two", true).Release(t.Context(), true))
	check(f.claim("a", "two", true).Release(t.Context(), false))
	check(f.claim("a", "two", false).Release(t.Context(), true))

	f.claim("a", "two", true)
	check(f.lock.Close()) // as when the process dies, before any write
	openAt(t, f.dir, 0).claim("a", "two", false)
}

func TestASaveFromABackupIsNotFinal(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	f.run("a", "today")
	f.put("a", newestFile, Seal(nil, []byte("yesterday")))
	f.claim("a", "yesterday", false)
}

func TestAClaimIsSoleAndEnds(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	f.run("a", "one", "two")
	claim := f.claim("a", "two", true)
	wantError(t, f.refusal("a"), nil, "running already")
	check(claim.Drop(t.Context()))
	f.claim("a", "", false)
	wantError(t, claim.Write(t.Context(), []byte("late")), errEnded)
	wantError(t, claim.Release(t.Context(), true), errEnded)
	wantError(t, claim.Drop(t.Context()), errEnded)
	f.wantFiles()
}

func TestDamageAtAnyByteGivesThePreviousSave(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	f.run("a", "one", "two")
	all := damages(Seal(nil, []byte("two")))
	for _, data := range all {
		f.put("a", newestFile, data)
		claim := f.claim("a", "one", false)
		check(claim.Write(t.Context(), []byte("two")))
		check(claim.Release(t.Context(), true))
	}
	check(f.claim("a", "two", true).Drop(t.Context()))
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
		wantError(t, f.refusal("a"), ErrDamaged, newest, "backup")
	}
	f.put("a", previousFile, nil)
	wantError(t, f.refusal("a"), ErrDamaged, newest, previous)
	check(os.Remove(newest))
	wantError(t, f.refusal("a"), ErrDamaged, previous)
}

func TestOnlyDamageIsAReasonToFallBack(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	f.run("a", "one", "two")
	newest := f.roomDir("a").path(newestFile)
	f.put("a", newestFile, framed(2, nil))
	wantError(t, f.refusal("a"), ErrNewer, newest)
	check(os.Remove(newest))
	check(os.Mkdir(newest, 0o700))
	wantError(t, f.refusal("a"), nil, newest)
}

func TestAKillInAWriteLeavesTheLastSaveAndNoLitter(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	f.put("first", draftFile, []byte("half"))
	f.put("renaming", previousFile, Seal(nil, []byte("one")))
	f.put("renaming", draftFile, Seal(nil, []byte("two")))
	f = f.restart()
	f.wantFiles("room-renaming", "room-renaming/previous.save")
	f.claim("first", "", false)
	f.claim("renaming", "one", false)
}
