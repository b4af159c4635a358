package boards

import (
	"context"
	"errors"
	"maps"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems/outbox"
)

// A room shows one board, or none.
type room struct {
	*View
	shows []outbox.Board
	got   outbox.Standings
}

func (r *room) Boards() []outbox.Board                            { return r.shows }
func (r *room) SetStandings(_ string, standings outbox.Standings) { r.got = standings }

// A node is rooms that share a refresher, and a database that notes its queries.
type node struct {
	refresher *Refresher
	rooms     []*room
	log       testkit.Log

	mutex   sync.Mutex
	rows    []accounts.Row
	isDown  bool
	queries map[int]int // how many there were, by their limit
}

func newNode(t *testing.T) *node {
	n := &node{queries: map[int]int{}, rows: []accounts.Row{{Account: "a", Name: "Ann", Score: 30}, {Account: "b", Name: "Bob", Score: 20}, {Account: "c", Name: "Cy", Score: 10}}}
	n.refresher = NewRefresher(n.query, n.log.Logger())
	t.Cleanup(n.refresher.Close)
	return n
}

func (n *node) query(ctx context.Context, _ string, limit int) ([]accounts.Row, error) {
	n.mutex.Lock()
	n.queries[limit]++
	rows, isDown := n.rows, n.isDown
	n.mutex.Unlock()
	if isDown {
		<-ctx.Done()
		return nil, errors.New("the database is down")
	}
	return rows[:min(limit, len(rows))], nil
}

func (n *node) set(rows []accounts.Row, isDown bool) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.rows, n.isDown = rows, isDown
}

func (n *node) add(shows ...outbox.Board) *room {
	r := &room{View: n.refresher.NewView(), shows: shows}
	n.rooms = append(n.rooms, r)
	return r
}

// run ticks the rooms for a while, and returns the queries of that time.
func (n *node) run(t *testing.T, duration time.Duration) map[int]int {
	for end := time.Now().Add(duration); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		now := time.Now()
		for _, r := range n.rooms {
			r.Update(r, now)
		}
		testkit.Equal(t, time.Since(now), 0) // No room has waited.
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	defer clear(n.queries)
	return maps.Clone(n.queries)
}

func TestEachRoomGetsItsOwnRowsAndRanksSoon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNode(t)
		short := n.add(outbox.Board{Name: "xp", Size: 2})
		n.run(t, time.Second)
		ranked := n.add(outbox.Board{Name: "xp", Size: 1, Accounts: []string{"c", "unknown"}})
		n.run(t, time.Second)
		testkit.DeepEqual(t, short.got, outbox.Standings{Names: []string{"Ann", "Bob"}, Scores: []float64{30, 20}, Ranks: map[string]int{}})
		testkit.DeepEqual(t, ranked.got, outbox.Standings{Names: []string{"Ann"}, Scores: []float64{30}, Ranks: map[string]int{"c": 3}})

		n.set([]accounts.Row{{Account: "c", Name: "Cy", Score: 99}}, false)
		n.run(t, time.Second)
		testkit.DeepEqual(t, ranked.got, outbox.Standings{Names: []string{"Cy"}, Scores: []float64{99}, Ranks: map[string]int{"c": 1}})
	})
}

func TestOneQueryServesAllRoomsAndAsksOnlyForWhatIsShown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const span = 10*queryEvery + 100*time.Millisecond
		n := newNode(t)
		wantQueries := func(limit int) {
			t.Helper()
			n.run(t, 2*forgetAfter)
			got := n.run(t, span)
			if count := got[limit]; limit == 0 && len(got) > 0 || limit > 0 && (len(got) != 1 || count < 10 || count > 11) {
				t.Fatalf("the queries by their limit are %v, want only the limit %d", got, limit)
			}
		}
		first := n.add()
		wantQueries(0)
		for size := range 20 {
			n.add(outbox.Board{Name: "xp", Size: 1 + size})
		}
		wantQueries(20)
		first.shows = []outbox.Board{{Name: "xp", Size: 1, Accounts: []string{"a"}}}
		wantQueries(accounts.MaxRank)
		first.shows = nil
		wantQueries(20)
		n.rooms = nil
		wantQueries(0)
	})
}

func TestABoardStaysWhileTheDatabaseIsDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNode(t)
		r := n.add(outbox.Board{Name: "xp", Size: 1})
		n.run(t, time.Second)
		n.set(nil, true)
		n.run(t, 3*queryTimeout)
		testkit.DeepEqual(t, r.got.Names, []string{"Ann"})
		testkit.Equal(t, n.log.Count("the database is down"), 1)
		n.set(nil, false)
		n.run(t, queryTimeout+time.Second)
		testkit.DeepEqual(t, r.got.Names, []string{})
	})
}
