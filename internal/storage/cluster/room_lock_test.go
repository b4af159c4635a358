package cluster

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestARoomPassesFromNodeToNodeWithItsSave(t *testing.T) {
	config := newCluster(t)
	a, b := join(t, config, "a:1"), join(t, config, "b:1")
	testkit.Equal(t, b.Has(testkit.Context(t), "attic"), false)
	c := take(t, a, "attic", "", false)
	testkit.Equal(t, b.Has(testkit.Context(t), "attic"), true)
	testkit.ErrorIs(t, refusal(t, b, "attic"), saves.ErrElsewhere)
	write(t, c, "one")
	testkit.NoError(t, c.Release(testkit.Context(t), true))

	take(t, b, "attic", "one", true)
	b.Close() // without a release, so the room has run on
	testkit.Await(t, "a knows that b is gone", func() bool { return a.membership.member(b.term.Load().id).Gone })
	take(t, a, "attic", "one", false)
}

func TestOneOfManyLocksWins(t *testing.T) {
	config := newCluster(t)
	var nodes []*Node
	for i := range 5 {
		nodes = append(nodes, join(t, config, fmt.Sprint("node:", i)))
	}
	faults, winners := make([]error, len(nodes)), 0
	var claiming sync.WaitGroup
	for i, n := range nodes {
		claiming.Go(func() { faults[i] = refusal(t, n, "attic") })
	}
	claiming.Wait()
	for _, err := range faults {
		if err == nil {
			winners++
		} else {
			testkit.ErrorIs(t, err, saves.ErrElsewhere)
		}
	}
	testkit.Equal(t, winners, 1)
}

// A machine that was suspended wakes up with a clock that says its lease still holds.
func TestAReplacedNodeCommitsNothingWhateverItsClockSays(t *testing.T) {
	config := newCluster(t)
	a, b := join(t, config, "a:1"), join(t, config, "b:1")
	for room, commit := range map[string]func(saves.Lock){
		"write":   func(c saves.Lock) { testkit.ErrorIs(t, c.Write(testkit.Context(t), []byte("stale")), errTaken) },
		"release": func(c saves.Lock) { testkit.NoError(t, c.Release(testkit.Context(t), false)) },
		"drop":    func(c saves.Lock) { testkit.NoError(t, c.Delete(testkit.Context(t))) },
	} {
		old := take(t, a, room, "", false)
		write(t, old, "saved")
		b.membership.mutex.Lock()
		b.membership.members[a.term.Load().id] = member{heartbeat: heartbeat{Gone: true}, revision: 1 << 60, heardAt: time.Now()}
		b.membership.mutex.Unlock()
		testkit.NoError(t, take(t, b, room, "saved", false).Release(testkit.Context(t), true))

		commit(old)
		testkit.ErrorIs(t, context.Cause(old.Held()), errTaken)
		take(t, b, room, "saved", true)
	}
}

func TestLostAnswersChangeNothing(t *testing.T) {
	n := join(t, newCluster(t), "a:1")
	bucket := flakyRooms(n)
	lose := func(step func()) { bucket.losses.Store(1); step(); testkit.Equal(t, bucket.losses.Load(), 0) }
	var c saves.Lock
	lose(func() { c = take(t, n, "attic", "", false) })
	lose(func() { write(t, c, "one") })
	lose(func() { testkit.NoError(t, c.Release(testkit.Context(t), true)) })
	lose(func() { c = take(t, n, "attic", "one", true) })
	lose(func() { testkit.NoError(t, c.Delete(testkit.Context(t))) })
	take(t, n, "attic", "", false)
}

func TestStaleReadsDecideNothing(t *testing.T) {
	config := newCluster(t)
	a, b := join(t, config, "a:1"), join(t, config, "b:1")
	c := take(t, a, "attic", "", false)
	write(t, c, "one")
	testkit.NoError(t, c.Release(testkit.Context(t), true))
	free, err := a.rooms.Get(testkit.Context(t), roomPrefix+"attic")
	testkit.NoError(t, err)
	c = take(t, a, "attic", "one", true)
	write(t, c, "two")

	bucket := flakyRooms(b)
	bucket.stale = []jetstream.KeyValueEntry{nil, free}
	testkit.ErrorIs(t, refusal(t, b, "attic"), saves.ErrElsewhere)
	testkit.NoError(t, c.Release(testkit.Context(t), false))
	bucket.stale = []jetstream.KeyValueEntry{nil, free}
	c = take(t, b, "attic", "two", false)

	bucket.stale = []jetstream.KeyValueEntry{free}
	bucket.losses.Store(1)
	write(t, c, "three")
	testkit.NoError(t, c.Held().Err())
}

func TestSavingLeavesTwoObjectsAndDroppingNone(t *testing.T) {
	n := join(t, newCluster(t), "a:1")
	c := take(t, n, "attic", "", false)
	for i := range 5 {
		write(t, c, fmt.Sprint(i))
	}
	testkit.Equal(t, messages(t, n, n.saveBucket.streamName()), 4)
	testkit.NoError(t, c.Delete(testkit.Context(t)))
	testkit.Equal(t, messages(t, n, n.saveBucket.streamName()), 0)
	testkit.Equal(t, n.Has(testkit.Context(t), "attic"), false)

	testkit.NoError(t, take(t, n, "attic", "", false).Release(testkit.Context(t), false))
	testkit.Equal(t, n.Has(testkit.Context(t), "attic"), false)
}

func TestAFullQuotaRefusesOnlyNewRooms(t *testing.T) {
	config := newCluster(t)
	config.QuotaBytes = 1
	n := join(t, config, "a:1")
	c := take(t, n, "attic", "", false)
	write(t, c, "one")
	testkit.NoError(t, c.Release(testkit.Context(t), true))
	testkit.ErrorIs(t, refusal(t, n, "cellar"), saves.ErrQuota)
	take(t, n, "main", "", false)
	testkit.NoError(t, take(t, n, "attic", "one", true).Delete(testkit.Context(t)))
	take(t, n, "cellar", "", false)
}

func TestADamagedRecordIsAnErrorAndStays(t *testing.T) {
	n := join(t, newCluster(t), "a:1")
	write(t, take(t, n, "cellar", "", false), "one")
	for value, want := range map[string]string{"{": "damaged", `{"version": 2}`: "version 2"} {
		_, err := n.rooms.PutString(testkit.Context(t), roomPrefix+"attic", value)
		testkit.NoError(t, err)
		testkit.ErrorContains(t, refusal(t, n, "attic"), want)
		_, err = n.collectGarbage(testkit.Context(t), nil)
		testkit.ErrorContains(t, err, want)
		entry, err := n.rooms.Get(testkit.Context(t), roomPrefix+"attic")
		testkit.NoError(t, err)
		testkit.Equal(t, string(entry.Value()), value)
	}
}

func TestTheSweepTakesWhatWasAStrayTwice(t *testing.T) {
	n := join(t, newCluster(t), "a:1")
	c := take(t, n, "attic", "", false)
	write(t, c, "previous")
	write(t, c, "kept")
	testkit.NoError(t, c.Release(testkit.Context(t), true))
	testkit.NoError(t, take(t, n, "cellar", "", false).Delete(testkit.Context(t)))
	_, err := n.saveBucket.put(testkit.Context(t), "attic", []byte("never committed"))
	testkit.NoError(t, err)
	testkit.Equal(t, messages(t, n, streamOf(n.rooms)), 2)

	unused, err := n.collectGarbage(testkit.Context(t), nil)
	testkit.NoError(t, err)
	testkit.Equal(t, messages(t, n, n.saveBucket.streamName()), 6)
	testkit.Equal(t, messages(t, n, streamOf(n.rooms)), 1)
	_, err = n.collectGarbage(testkit.Context(t), unused)
	testkit.NoError(t, err)
	testkit.Equal(t, messages(t, n, n.saveBucket.streamName()), 4)
	take(t, n, "attic", "kept", true)
	take(t, n, "cellar", "", false)
}
