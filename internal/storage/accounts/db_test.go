package accounts

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testdb"
	"github.com/tickwire/tickwire/systems/outbox"
)

func worksAgainAfterACrash(t *testing.T, server *testdb.Server) {
	db := openNode(t, server.NewDatabase())
	id := db.claim(ann, "cave", "h1").Account
	server.Stop()
	batch := Batch{Room: "cave", Entries: entries(1, release(id, "h1", "gold"))}
	_, deliverErr := db.Deliver(t.Context(), batch)
	_, openErr := Open(t.Context(), db.location)
	for _, err := range []error{deliverErr, openErr} {
		testkit.ErrorContains(t, err, "database postgres://127.0.0.1:")
		testkit.Equal(t, strings.Contains(err.Error(), testdb.Password), false)
	}
	server.Restart()
	db.deliver(batch)
	testkit.Equal(t, string(db.claim(ann, "town", "h2").Profile), "gold")
}

func TestBadLocationsAreRefusedWithoutTheirPassword(t *testing.T) {
	for _, location := range []string{
		"postgres://ann:sesame/x@db.invalid/game",
		"postgres://ann:12/sesame@db.invalid/game",
		"postgres://ann:12?sesame@db.invalid/game",
		"postgres://ann:12#sesame@db.invalid/game",
		"postgres://ann:%sesame@db.invalid/game",
		"postgres://db.invalid/game?password=sesame&sslmode=wrong",
		"postgres://ann:sesame@db.invalid/game?connect_timeout=soon",
		"mysql://ann:sesame@db.invalid/game",
		"postgres:ann:sesame@db.invalid",
		"host=db.invalid password=sesame",
	} {
		_, err := Open(t.Context(), location)
		testkit.ErrorContains(t, err, "URL")
		if text := fmt.Sprint(err, Describe(location)); strings.Contains(text, "sesame") {
			t.Errorf("%s: %s", location, text)
		}
	}
}

func TestDatabaseInMemoryOutlastsACancelledWrite(t *testing.T) {
	db := openNode(t, "")
	db.resolve(ann)
	ctx, cancel := context.WithCancel(t.Context())
	testkit.ErrorContains(t, db.transact(ctx, func(t *transaction) error {
		defer cancel()
		return t.exec(sqlOf(`DELETE FROM accounts`))
	}))
	testkit.Equal(t, db.record("Ann").Identity, ann.Identity)
}

func TestSQLiteFilesArePrivateAndNoOtherFileIsTouched(t *testing.T) {
	dir := t.TempDir()
	openNode(t, In(dir)).resolve(ann)
	for _, entry := range testkit.Must(os.ReadDir(dir)) {
		if mode := testkit.Must(entry.Info()).Mode(); mode&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", entry.Name(), mode)
		}
	}
	const content = "This is someone's letter, and no database."
	letter := testkit.TempFile(t, content)
	_, err := Open(t.Context(), letter)
	testkit.ErrorContains(t, err, "not a database")
	testkit.Equal(t, string(testkit.Must(os.ReadFile(letter))), content)
}

func TestBackupHasNothingThatWasDeliveredAfterItsSavesWereCopied(t *testing.T) {
	path, copyPath := In(t.TempDir()), In(t.TempDir())
	server, tool := openNode(t, path), openNode(t, path)
	server.send(score("a", "xp", 1, outbox.Sum))
	testkit.Must(server.writers.Exec(`PRAGMA busy_timeout = 0`))
	testkit.NoError(t, tool.Backup(t.Context(), copyPath, func() error {
		_, err := server.Claim(t.Context(), ann, "cave", "h1")
		testkit.ErrorContains(t, err, "locked")
		return nil
	}))
	server.send(score("a", "xp", 1, outbox.Sum))
	testkit.Equal(t, openNode(t, copyPath).top("xp")[0].Score, 1)

	full := errors.New("the disk is full")
	testkit.ErrorIs(t, tool.Backup(t.Context(), In(t.TempDir()), func() error { return full }), full)
	server.resolve(ann)
}
