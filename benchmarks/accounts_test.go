package benchmarks

import (
	"context"
	"database/sql"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/bots/summary"
	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testdb"
	"github.com/tickwire/tickwire/systems/outbox"
)

var accountCount = flag.Int("accounts", 1_000_000, "how many accounts BenchmarkAccounts stores")

const (
	profileBytes   = 256
	busyPlayers    = 1000 // they are in one room, and their profiles change before every save
	joinsPerSecond = 100
)

// BenchmarkAccounts measures the database with a million guests, each with a profile and a score.
func BenchmarkAccounts(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { benchmarkAccounts(b, "sqlite", accounts.In(b.TempDir())) })
	b.Run("postgres", func(b *testing.B) { benchmarkAccounts(b, "pgx", testdb.Start(b).URL()) })
}

func benchmarkAccounts(b *testing.B, driver, location string) {
	db := testkit.Must(accounts.Open(b.Context(), location))
	defer db.Close()
	fillAccounts(driver, location)
	save := accounts.Batch{Room: "busy"}
	for guest := range busyPlayers {
		save.Profiles = append(save.Profiles, claimGuest(db, guest, save.Room))
	}
	deliverSave := func(ctx context.Context) error {
		save.Tick++
		for _, holding := range save.Profiles {
			holding.Profile[0]++
		}
		lost, err := db.Deliver(ctx, save)
		if len(lost) > 0 {
			return fmt.Errorf("%d holds were lost", len(lost))
		}
		return err
	}

	b.Run("join", func(b *testing.B) { benchmarkClaims(b, db) })
	b.Run("join-beside-saves", func(b *testing.B) {
		ctx, stop := context.WithCancel(b.Context())
		var saving sync.WaitGroup
		defer saving.Wait()
		defer stop()
		saving.Go(func() {
			for saves := time.Tick(time.Second / 2); ctx.Err() == nil; <-saves {
				if err := deliverSave(b.Context()); err != nil {
					b.Error(err)
				}
			}
		})
		benchmarkClaims(b, db)
	})
	b.Run("save", func(b *testing.B) {
		timeEach(b, func() { testkit.NoError(b, deliverSave(b.Context())) })
	})
	b.Run("board", func(b *testing.B) {
		timeEach(b, func() {
			rows := testkit.Must(db.Top(b.Context(), "xp", accounts.MaxRank))
			testkit.Equal(b, rows[accounts.MaxRank-1].Score, float64(*accountCount-accounts.MaxRank))
		})
	})
}

func claimGuest(db *accounts.DB, guest int, room string) outbox.Holding {
	admission := testkit.Must(db.Claim(context.Background(), accounts.Visitor{Secret: fmt.Sprint(guest), Name: "guest"}, room, "hold"))
	if len(admission.Profile) != profileBytes {
		panic(fmt.Sprintf("guest %d got %+v", guest, admission))
	}
	return outbox.Holding{Account: admission.Account, Hold: "hold", Profile: admission.Profile}
}

// benchmarkClaims times the joins of random guests, each of whom then leaves. They arrive by the clock, so a pause of
// the database counts for every join that it holds up.
func benchmarkClaims(b *testing.B, db *accounts.DB) {
	var mu sync.Mutex
	var times []time.Duration
	var joins sync.WaitGroup
	random := rand.New(rand.NewPCG(uint64(len(b.Name())), 0))
	for arrivals := time.Tick(time.Second / joinsPerSecond); b.Loop(); <-arrivals {
		guest := busyPlayers + random.IntN(*accountCount-busyPlayers)
		joins.Go(func() {
			began := time.Now()
			holding := claimGuest(db, guest, "main")
			mu.Lock()
			times = append(times, time.Since(began))
			mu.Unlock()
			testkit.Must(db.Deliver(b.Context(), accounts.Batch{Room: "main", Entries: []outbox.Entry{{Action: outbox.Release(holding)}}}))
		})
	}
	joins.Wait()
	reportTimes(b, times)
}

func timeEach(b *testing.B, work func()) {
	var times []time.Duration
	for b.Loop() {
		began := time.Now()
		work()
		times = append(times, time.Since(began))
	}
	reportTimes(b, times)
}

func reportTimes(b *testing.B, times []time.Duration) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times).Seconds()*1000, "p50-ms")
	b.ReportMetric(summary.Percentile(times, 99).Seconds()*1000, "p99-ms")
}

// fillAccounts writes the documented tables itself, since a million joins would each wait for the disk.
func fillAccounts(driver, location string) {
	ids := make([]string, *accountCount)
	for guest := range ids {
		ids[guest] = accounts.ID("", fmt.Sprint(guest))
	}
	slices.Sort(ids)
	db := testkit.Must(sql.Open(driver, location))
	defer db.Close()
	scored := 0
	for chunk := range slices.Chunk(ids, 10_000) {
		var scores []string
		for _, id := range chunk {
			scores = append(scores, fmt.Sprintf("('%s', 'xp', 'guest', %d, 0)", id, scored))
			scored++
		}
		testkit.Must(db.Exec(`INSERT INTO scores (account, board, name, score, tie_order) VALUES ` + strings.Join(scores, ",")))
	}
	testkit.Must(db.Exec(`INSERT INTO accounts (id, name, created_at, seen_at, profile) SELECT account, name, 0, 0, $1 FROM scores`, make([]byte, profileBytes)))
	if driver == "pgx" {
		testkit.Must(db.Exec(`VACUUM ANALYZE`)) // A server that had grown to this size would have done so by itself.
	}
}
