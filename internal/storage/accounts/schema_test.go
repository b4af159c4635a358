package accounts

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems/outbox"
)

// loadFixture fills an empty database with the tables and rows of a released version.
func loadFixture(t *testing.T, location, file string) {
	var e engine = sqliteEngine{}
	if IsPostgres(location) {
		e = postgresEngine{}
	}
	readers, writers, err := e.connect(location, false)
	testkit.NoError(t, err)
	defer readers.Close()
	defer writers.Close()
	testkit.Must(writers.Exec(string(testkit.Must(os.ReadFile(file)))))
}

func version1OpensWhole(t *testing.T, location string) {
	loadFixture(t, location, "testdata/version1.sql")
	db, id := openNode(t, location), ID("", "secret")
	testkit.DeepEqual(t, db.record(ann.Identity), Record{
		Account: Account{id, ann.Identity, "Ann", time.Unix(1, 0).UTC(), time.Unix(2, 0).UTC(), "cave", []byte("gold")},
		Ban:     &Ban{Account: id, Reason: "cheating"},
		Scores:  map[string]float64{"laps": 9.5},
		Copies:  []ProfileCopy{{time.UnixMilli(1500).UTC(), []byte("old")}},
	})
	testkit.Equal(t, db.resolve(Visitor{Secret: "secret"}).Account, "next")
	testkit.DeepEqual(t, testkit.Must(db.Poll(t.Context(), 1)), News{Wanted: []Hold{{id, "cave", "token"}}, Cursor: 1})
	testkit.ErrorContains(t, db.CheckOwner(t.Context(), Owner{}), "keep", "the folder /srv/saves")
	lap := score("bob", "laps", 10, outbox.Sum)
	db.deliver(Batch{Room: "cave", Entries: entries(7, lap, lap, lap, lap)})
	testkit.DeepEqual(t, db.top("laps"), []Row{{id, "Ann", 9.5}, {"bob", "bob", 10}})
}

func migrationsAreWholeOrNotAtAll(t *testing.T, location string) {
	db := openNode(t, location)
	db.resolve(ann)
	addColumn := []string{`ALTER TABLE accounts ADD COLUMN motto TEXT`}
	err := db.migrate(t.Context(), append(slices.Clone(migrations), addColumn, []string{`UPDATE nothing_here SET x = 1`}))
	testkit.ErrorContains(t, err, "making version", "nothing_here")
	testkit.NoError(t, db.checkVersion(t.Context()))

	later := append(slices.Clone(migrations), addColumn, []string{`UPDATE accounts SET motto = name`})
	testkit.NoError(t, db.migrate(t.Context(), later))
	testkit.NoError(t, db.migrate(t.Context(), later))
	_, err = Open(t.Context(), location)
	testkit.ErrorIs(t, err, ErrNewer)
	_, err = OpenReadOnly(t.Context(), location)
	testkit.ErrorIs(t, err, ErrNewer)
	testkit.Equal(t, db.count(`accounts WHERE motto = 'Ann'`), 1)
}

func nodesStartAtOnce(t *testing.T, location string) {
	if _, err := OpenReadOnly(t.Context(), location); err == nil || !IsPostgres(location) && Exists(location) {
		t.Fatalf("reading a database that is not there gave %v, or made it", err)
	} else if IsPostgres(location) && !strings.Contains(err.Error(), "a server sets them up") {
		t.Fatal(err)
	}
	var starting sync.WaitGroup
	for range 4 {
		starting.Go(func() {
			if db, err := Open(t.Context(), location); err != nil {
				t.Error(err)
			} else {
				db.Close()
			}
		})
	}
	starting.Wait()
	testkit.Equal(t, openNode(t, location).count("schema_version"), 1)
}
