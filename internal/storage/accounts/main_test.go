package accounts

import (
	"path/filepath"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testdb"
	"github.com/tickwire/tickwire/systems/outbox"
)

// A node is one server's view of a database. Its methods end the test on an error.
type node struct {
	*DB
	t        *testing.T
	location string
}

func openNode(t *testing.T, location string) node {
	t.Helper()
	db, err := Open(t.Context(), location)
	testkit.NoError(t, err)
	t.Cleanup(func() { testkit.NoError(t, db.Close()) })
	return node{db, t, location}
}

func (n node) claim(v Visitor, room, token string) Admission {
	n.t.Helper()
	admission, err := n.Claim(n.t.Context(), v, room, token)
	testkit.NoError(n.t, err)
	return admission
}

func (n node) resolve(v Visitor) Admission {
	n.t.Helper()
	admission, err := n.Resolve(n.t.Context(), v)
	testkit.NoError(n.t, err)
	return admission
}

func (n node) deliver(batch Batch) []Hold {
	n.t.Helper()
	lost, err := n.Deliver(n.t.Context(), batch)
	testkit.NoError(n.t, err)
	return lost
}

// send delivers actions under new keys.
func (n node) send(actions ...outbox.Action) {
	n.t.Helper()
	n.deliver(Batch{Room: "cave", Entries: entries(outbox.NewNonce().Run(), actions...)})
}

func (n node) record(who string) Record {
	n.t.Helper()
	found := testkit.Must(n.Find(n.t.Context(), who))
	testkit.Equal(n.t, len(found), 1)
	return testkit.Must(n.Record(n.t.Context(), found[0]))
}

func (n node) top(board string) []Row { return testkit.Must(n.Top(n.t.Context(), board, MaxRank)) }

func (n node) count(table string) (rows int) {
	n.t.Helper()
	testkit.NoError(n.t, n.readers.QueryRow(`SELECT count(*) FROM `+table).Scan(&rows))
	return rows
}

func entries(run uint64, actions ...outbox.Action) (all []outbox.Entry) {
	for i, action := range actions {
		all = append(all, outbox.Entry{Key: outbox.Key{Run: run, Number: uint64(i + 1)}, Action: action})
	}
	return all
}

func score(account, board string, value float64, mode outbox.Mode) outbox.Score {
	return outbox.Score{Account: account, Name: account, Board: board, Score: value, Mode: mode}
}

func release(account, token, profile string) outbox.Release {
	return outbox.Release{Account: account, Hold: token, Profile: []byte(profile)}
}

func seated(account, token, profile string, tick uint64) Batch {
	return Batch{Room: "cave", Tick: tick, Profiles: []outbox.Holding{outbox.Holding(release(account, token, profile))}}
}

var ann = Visitor{Identity: "ann@example.com", Name: "Ann"}

// behaviours are what both engines have to do. Each gets the location of an empty database. They are one test, so that
// they share one PostgreSQL server.
var behaviours = map[string]func(t *testing.T, location string){
	"a profile goes from room to room":          profileGoesFromRoomToRoom,
	"a profile is fenced by its hold and tick":  profileIsFenced,
	"one of many claims wins":                   oneOfManyClaimsWins,
	"a new identity takes its guest's account":  identityTakesItsGuestsAccount,
	"one identity takes a guest, and only one":  concurrentSignInsAgree,
	"a deleted account stays deleted":           deletedAccountStaysDeleted,
	"bans keep out, and reach polls":            bansKeepOutAndReachPolls,
	"boards agree with a model through repeats": boardsAgreeWithAModel,
	"equal scores rank by who was first":        equalScoresRankByWhoWasFirst,
	"odd text and numbers block nothing":        oddValuesBlockNothing,
	"nodes deliver at once":                     nodesDeliverAtOnce,
	"keys go only after their room has settled": keysGoOnlyAfterSettling,
	"every profile is visited":                  everyProfileIsVisited,
	"version 1 opens whole":                     version1OpensWhole,
	"migrations are whole or not at all":        migrationsAreWholeOrNotAtAll,
	"one of many servers becomes the owner":     oneServerBecomesTheOwner,
	"nodes start at once":                       nodesStartAtOnce,
}

func TestSQLite(t *testing.T) {
	for name, test := range behaviours {
		t.Run(name, func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "new folder #1 100%", "accounts.db")) })
	}
}

func TestPostgreSQL(t *testing.T) {
	server := testdb.Start(t)
	admin := openNode(t, server.URL())
	for name, test := range behaviours {
		t.Run(name, func(t *testing.T) {
			schema := "s" + ID(name, "")
			testkit.Must(admin.writers.Exec(`CREATE SCHEMA ` + schema))
			test(t, server.URL()+"&search_path="+schema)
		})
	}
	t.Run("works again after a crash", func(t *testing.T) { worksAgainAfterACrash(t, server) })
}
