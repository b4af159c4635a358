package saves

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire/tickets"
)

func TestATicketOutlastsARestartAndABackupUntilItHasExpired(t *testing.T) {
	swap := func(f *testFolder, id byte, to string) (was string) {
		testkit.NoError(t, f.ChangeTicket(t.Context(), tickets.ID{id}, func(entry string) string { was = entry; return to }))
		return was
	}
	f := openAt(t, t.TempDir(), 0)
	swap(f, 1, "attic")
	swap(f, 2, "cellar")
	backup := t.TempDir()
	testkit.NoError(t, NewFolderCopy(f.dir, backup).Update())
	testkit.Equal(t, swap(openAt(t, backup, 0), 2, ""), "cellar")

	old := time.Now().Add(-tickets.RememberFor - time.Minute)
	testkit.NoError(t, os.Chtimes(filepath.Join(f.dir, ticketsDir, "020000000000000000000000"), old, old))
	f = f.restart()
	testkit.DeepEqual(t, []string{swap(f, 1, ""), swap(f, 2, "")}, []string{"attic", ""})
}
