package accounts

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems/outbox"
)

func bansKeepOutAndReachPolls(t *testing.T, location string) {
	db, now := openNode(t, location), time.UnixMilli(1e12).UTC()
	db.now = func() time.Time { return now }
	id, hour := db.resolve(ann).Account, now.Add(time.Hour)
	first := Batch{Room: "cave", Entries: entries(1, outbox.Ban{Account: id, Reason: "rude", Until: hour.UnixMilli()})}
	db.deliver(first)
	db.send(outbox.Ban{Account: id, Reason: "shorter", Until: now.UnixMilli() + 1})
	want := Ban{id, "rude", hour}
	testkit.DeepEqual(t, db.claim(ann, "cave", "h1"), Admission{Account: id, Ban: &want})
	testkit.Equal(t, db.record(id).Room, "")
	news := testkit.Must(db.Poll(t.Context(), 0))
	testkit.DeepEqual(t, news.Bans, []Ban{want})
	testkit.DeepEqual(t, testkit.Must(db.Poll(t.Context(), news.Cursor)), News{Cursor: news.Cursor})

	testkit.NoError(t, db.Unban(t.Context(), id))
	db.deliver(first)
	testkit.Equal(t, db.resolve(ann).Ban, nil)
	testkit.Equal(t, testkit.Must(db.Poll(t.Context(), news.Cursor)).Bans[0].InForce(now), false)
	testkit.Equal(t, len(testkit.Must(db.Poll(t.Context(), 0)).Bans), 0)

	db.send(outbox.Ban{Account: id, Reason: "for good"}, outbox.Ban{Account: id, Until: hour.UnixMilli()})
	testkit.Equal(t, *db.resolve(ann).Ban, Ban{Account: id, Reason: "for good"})
	testkit.NoError(t, db.Ban(t.Context(), want))
	testkit.Equal(t, *db.resolve(ann).Ban, want)
	now = hour
	testkit.Equal(t, db.resolve(ann).Ban, nil)
}

// boardsAgreeWithAModel delivers overlapping and stale stretches of one outbox, as crashes and slow nodes do.
func boardsAgreeWithAModel(t *testing.T, location string) {
	db, random := openNode(t, location), rand.New(rand.NewPCG(1, 2))
	var all []outbox.Entry
	var model [4]map[string]float64
	for mode := range model {
		model[mode] = map[string]float64{}
	}
	for i := range 400 {
		mode := outbox.Mode(random.IntN(4))
		s := score(fmt.Sprint("p", random.IntN(12)), mode.String(), random.NormFloat64(), mode)
		all = append(all, outbox.Entry{Key: outbox.Key{Run: uint64(9 - i/150), Number: uint64(i + 1)}, Action: s})
		if old, has := model[mode][s.Account]; has {
			s.Score = [...]float64{max(old, s.Score), min(old, s.Score), old + s.Score, s.Score}[mode]
		}
		model[mode][s.Account] = s.Score
	}
	for done := 0; done < len(all); {
		from, to := random.IntN(done+1), min(done+random.IntN(60), len(all))
		db.deliver(Batch{Room: "cave", Entries: all[from:to]})
		db.deliver(Batch{Room: "cave", Entries: all[from/2 : from]})
		done = to
	}
	for mode, scores := range model {
		var want []Row
		for account, value := range scores {
			want = append(want, Row{account, account, value})
		}
		slices.SortFunc(want, func(a, b Row) int { return cmp.Compare(b.Score, a.Score) })
		if outbox.Mode(mode) == outbox.Lowest {
			slices.Reverse(want)
		}
		testkit.DeepEqual(t, db.top(outbox.Modes[mode]), want)
		testkit.DeepEqual(t, testkit.Must(db.Top(t.Context(), outbox.Modes[mode], 3)), want[:3])
	}
}

func equalScoresRankByWhoWasFirst(t *testing.T, location string) {
	db := openNode(t, location)
	for _, mode := range []outbox.Mode{outbox.Best, outbox.Lowest} {
		board := mode.String()
		db.send(score("b", board, 5, mode), score("c", board, 5, mode))
		db.send(score("a", board, 5, mode), outbox.Score{Account: "b", Name: "renamed", Board: board, Score: 5, Mode: outbox.Last})
		testkit.DeepEqual(t, db.top(board), []Row{{"b", "renamed", 5}, {"c", "c", 5}, {"a", "a", 5}})
	}
}

func oddValuesBlockNothing(t *testing.T, location string) {
	db, random := openNode(t, location), rand.New(rand.NewPCG(1, 2))
	var long strings.Builder
	for range 3000 {
		long.WriteRune(rune(0x4e00 + random.IntN(20000))) // PostgreSQL cannot compress this.
	}
	for i, odd := range []string{"a\x00", "a\xff", "'); --", "", long.String(), long.String() + "!"} {
		id := db.resolve(Visitor{Identity: "i" + odd, Name: odd}).Account
		db.send(outbox.Score{Account: id, Name: odd, Board: odd, Score: float64(i)}, outbox.Ban{Account: id, Name: odd, Reason: odd})
		testkit.DeepEqual(t, db.top(odd), []Row{{id, text(odd), float64(i)}})
		testkit.Equal(t, db.record("i"+odd).Ban.Reason, text(odd))
	}
	for _, value := range []float64{math.MaxFloat64, math.Inf(1), math.NaN(), math.SmallestNonzeroFloat64} {
		db.send(score("a", "huge", value, outbox.Sum))
	}
	testkit.DeepEqual(t, db.top("huge"), []Row{{"a", "a", maxScore}})
}

// nodesDeliverAtOnce has each room name the same accounts and boards in an order of its own.
func nodesDeliverAtOnce(t *testing.T, location string) {
	const accounts, rounds = 12, 3
	atOnce(t, location, func(db *DB, n int) error {
		random := rand.New(rand.NewPCG(uint64(n/2), 0)) // Both nodes deliver each room's batches.
		for run := range rounds {
			var actions []outbox.Action
			for _, i := range random.Perm(accounts) {
				id := fmt.Sprint(i)
				actions = append(actions, score(id, "sum", 1, outbox.Sum), score(id, fmt.Sprint(i%3), 1, outbox.Mode(random.IntN(2))))
			}
			if run == 1 {
				actions = append(actions, outbox.Ban{Account: fmt.Sprint(n / 2)})
			}
			if _, err := db.Deliver(t.Context(), Batch{Room: fmt.Sprint(n / 2), Entries: entries(uint64(run), actions...)}); err != nil {
				return err
			}
		}
		return nil
	})
	rows := openNode(t, location).top("sum")
	testkit.Equal(t, len(rows), accounts)
	for _, row := range rows {
		testkit.Equal(t, row.Score, 4*rounds)
	}
}

func keysGoOnlyAfterSettling(t *testing.T, location string) {
	db, now := openNode(t, location), time.Now()
	db.now = func() time.Time { return now }
	batch := Batch{Room: "cave", Entries: entries(1, score("a", "xp", 1, outbox.Sum))}
	db.deliver(batch)
	now = now.AddDate(1, 0, 0)
	testkit.NoError(t, db.Settle(t.Context(), "town"))
	db.deliver(batch)
	testkit.NoError(t, db.Settle(t.Context(), "cave"))
	db.deliver(batch)
	testkit.Equal(t, db.top("xp")[0].Score, 1)

	testkit.NoError(t, db.Settle(t.Context(), "cave"))
	now = now.Add(keepSettled + time.Second)
	testkit.NoError(t, db.Settle(t.Context(), "town"))
	testkit.Equal(t, db.count("deliveries"), 0)
}
