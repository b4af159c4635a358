package accounts

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems/outbox"
)

func profileGoesFromRoomToRoom(t *testing.T, location string) {
	db, id := openNode(t, location), ID(ann.Identity, "")
	testkit.DeepEqual(t, db.claim(ann, "cave", "h1"), Admission{Account: id})
	testkit.DeepEqual(t, db.claim(ann, "cave", "h1"), Admission{Account: id})
	hold := Hold{id, "cave", "h1"}
	testkit.DeepEqual(t, db.claim(ann, "town", "h2"), Admission{Account: id, Holder: &hold})

	testkit.NoError(t, db.Want(t.Context(), Hold{id, "cave", "an earlier hold"}))
	testkit.DeepEqual(t, testkit.Must(db.Poll(t.Context(), 0)), News{})
	testkit.NoError(t, db.Want(t.Context(), hold))
	testkit.DeepEqual(t, testkit.Must(db.Poll(t.Context(), 0)).Wanted, []Hold{hold})

	db.send(release(id, "h1", "gold\x00"), release(id, "h1", "too late"))
	testkit.DeepEqual(t, testkit.Must(db.Poll(t.Context(), 0)), News{})
	testkit.Equal(t, string(db.claim(ann, "town", "h2").Profile), "gold\x00")
	db.send(release(id, "h2", ""))
	testkit.Equal(t, string(db.claim(ann, "attic", "h3").Profile), "gold\x00")
	db.deliver(seated(id, "h3", "silver", 1))
	db.send(release(id, "h3", ""))
	testkit.Equal(t, string(db.claim(ann, "town", "h4").Profile), "silver")
}

func profileIsFenced(t *testing.T, location string) {
	db := openNode(t, location)
	id := db.claim(ann, "cave", "h1").Account
	testkit.Equal(t, len(db.deliver(seated(id, "h1", "new", 200))), 0)
	db.deliver(seated(id, "h1", "old", 100))
	testkit.Equal(t, string(db.record(id).Profile), "new")

	db.send(release(id, "h1", "last"))
	db.send(release(id, "", "of no hold"))
	db.claim(ann, "cave", "h2")
	testkit.DeepEqual(t, db.deliver(seated(id, "h1", "stale", 300)), []Hold{{id, "cave", "h1"}})
	db.send(release(id, "h1", "repeated"))
	testkit.Equal(t, string(db.record(id).Profile), "last")
	db.deliver(seated(id, "h2", "from a younger room", 5))
	testkit.Equal(t, string(db.record(id).Profile), "from a younger room")
}

// atOnce runs work eight times at once, on two nodes.
func atOnce(t *testing.T, location string, work func(db *DB, n int) error) {
	nodes := []node{openNode(t, location), openNode(t, location)}
	var running sync.WaitGroup
	for n := range 8 {
		running.Go(func() {
			if err := work(nodes[n%2].DB, n); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
}

func oneOfManyClaimsWins(t *testing.T, location string) {
	const accounts = 10
	var winners atomic.Int32
	atOnce(t, location, func(db *DB, n int) error {
		for i := range accounts {
			admission, err := db.Claim(t.Context(), Visitor{Secret: fmt.Sprint(i)}, fmt.Sprint("room", n), fmt.Sprint("hold", n))
			if err != nil {
				return err
			} else if admission.Holder == nil {
				winners.Add(1)
			}
		}
		return nil
	})
	testkit.Equal(t, winners.Load(), accounts)
}

func identityTakesItsGuestsAccount(t *testing.T, location string) {
	db, guest := openNode(t, location), Visitor{Secret: "secret", Name: "Guest"}
	first := db.claim(guest, "cave", "h1").Account
	db.send(release(first, "h1", "gold"))

	signedIn := Visitor{Identity: ann.Identity, Secret: guest.Secret}
	testkit.DeepEqual(t, db.claim(signedIn, "cave", "h2"), Admission{Account: first, Profile: []byte("gold")})
	testkit.Equal(t, db.resolve(ann).Account, first)
	second := db.resolve(guest).Account
	if second == first {
		t.Fatal("the secret still leads to the identity's account")
	}
	testkit.Equal(t, db.resolve(signedIn).Account, first)
	testkit.Equal(t, db.resolve(guest).Account, second)

	// Bob has an account through a score alone, as after a join while the database was not open.
	bob := ID("bob", "")
	db.send(score(bob, "xp", 1, outbox.Best))
	testkit.Equal(t, db.resolve(Visitor{Identity: "bob", Secret: guest.Secret}).Account, bob)

	testkit.NoError(t, db.Delete(t.Context(), db.record(second).Account))
	testkit.Equal(t, db.resolve(guest).Account, second)

	before := db.count("accounts")
	db.resolve(Visitor{Name: "has no secret"})
	testkit.Equal(t, db.count("accounts"), before)
}

func concurrentSignInsAgree(t *testing.T, location string) {
	db := openNode(t, location)
	shared := db.resolve(Visitor{Secret: "shared"}).Account
	for n := range 8 {
		db.resolve(Visitor{Secret: fmt.Sprint(n)})
	}
	var anns [8]string
	var takers atomic.Int32
	atOnce(t, location, func(db *DB, n int) error {
		admission, err := db.Resolve(t.Context(), Visitor{Identity: ann.Identity, Secret: fmt.Sprint(n)})
		if anns[n] = admission.Account; err != nil {
			return err
		}
		if admission, err = db.Resolve(t.Context(), Visitor{Identity: fmt.Sprint(n), Secret: "shared"}); admission.Account == shared {
			takers.Add(1)
		}
		return err
	})
	testkit.Equal(t, takers.Load(), 1)
	for _, account := range anns {
		testkit.Equal(t, account, anns[0])
	}
}

func deletedAccountStaysDeleted(t *testing.T, location string) {
	db := openNode(t, location)
	id := db.claim(ann, "cave", "h1").Account
	db.deliver(seated(id, "h1", "gold", 1))
	db.send(score(id, "xp", 1, outbox.Best))
	testkit.NoError(t, db.KeepCopy(t.Context(), id, []byte("old")))
	testkit.NoError(t, db.Delete(t.Context(), db.record(ann.Identity).Account))
	testkit.Equal(t, len(testkit.Must(db.Find(t.Context(), id))), 0)
	news, held := testkit.Must(db.Poll(t.Context(), 0)), []Hold{{id, "cave", "h1"}}
	testkit.DeepEqual(t, [][]Hold{news.Wanted, news.Deleted}, [][]Hold{held, held})

	db.deliver(seated(id, "h1", "more gold", 2))
	db.send(score(id, "xp", 2, outbox.Best), release(id, "h1", "most gold"))
	for _, table := range []string{"accounts", "holds", "logins", "scores", "profile_copies"} {
		testkit.Equal(t, db.count(table), 0)
	}
	testkit.DeepEqual(t, db.claim(ann, "cave", "h2"), Admission{Account: id})
}

func everyProfileIsVisited(t *testing.T, location string) {
	db, want := openNode(t, location), map[string]string{}
	db.resolve(ann)
	var inserts []statement
	for i := range profilesPerPage + 1 {
		id := fmt.Sprint(i)
		want[id] = "of " + id
		inserts = append(inserts, sqlOf(`INSERT INTO accounts (id, name, created_at, seen_at, profile) VALUES ($1, '', 0, 0, $2)`, id, []byte(want[id])))
	}
	testkit.NoError(t, db.exec(t.Context(), inserts...))
	reader, got := testkit.Must(OpenReadOnly(t.Context(), location)), map[string]string{}
	defer reader.Close()
	testkit.NoError(t, reader.Profiles(t.Context(), func(account string, profile []byte) error {
		got[account] += string(profile)
		return nil
	}))
	testkit.DeepEqual(t, got, want)
}
