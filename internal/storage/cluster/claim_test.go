package cluster

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/storage/saves"
)

func TestARoomPassesFromNodeToNodeWithItsSave(t *testing.T) {
	config := newCluster(t)
	a, b := enter(t, config, "a:1"), enter(t, config, "b:1")
	equal(t, b.Has(bounded(t), "attic"), false)
	c := take(t, a, "attic", "", false)
	equal(t, b.Has(bounded(t), "attic"), true)
	is(t, refusal(t, b, "attic"), saves.ErrElsewhere)
	write(t, c, "one")
	check(t, c.Release(bounded(t), true))

	take(t, b, "attic", "one", true)
	b.Close() // without a release, so the room has run on
	await(t, func() bool { return a.roster.member(b.term.Load().id).Gone })
	take(t, a, "attic", "one", false)
}

func TestOneOfManyClaimsWins(t *testing.T) {
	config := newCluster(t)
	var nodes []*Node
	for i := range 5 {
		nodes = append(nodes, enter(t, config, fmt.Sprint("node:", i)))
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
			is(t, err, saves.ErrElsewhere)
		}
	}
	equal(t, winners, 1)
}

// A machine that was suspended wakes up with a clock that says its lease still holds.
func TestAReplacedNodeCommitsNothingWhateverItsClockSays(t *testing.T) {
	config := newCluster(t)
	a, b := enter(t, config, "a:1"), enter(t, config, "b:1")
	for room, commit := range map[string]func(saves.Claim){
		"write":   func(c saves.Claim) { is(t, c.Write(bounded(t), []byte("stale")), errTaken) },
		"release": func(c saves.Claim) { check(t, c.Release(bounded(t), false)) },
		"drop":    func(c saves.Claim) { check(t, c.Drop(bounded(t))) },
	} {
		old := take(t, a, room, "", false)
		write(t, old, "saved")
		b.roster.mutex.Lock()
		b.roster.members[a.term.Load().id] = member{notice: notice{Gone: true}, revision: 1 << 60, heardAt: time.Now()}
		b.roster.mutex.Unlock()
		check(t, take(t, b, room, "saved", false).Release(bounded(t), true))

		commit(old)
		is(t, context.Cause(old.Held()), errTaken)
		take(t, b, room, "saved", true)
	}
}

func TestLostAnswersChangeNothing(t *testing.T) {
	n := enter(t, newCluster(t), "a:1")
	bucket := flakyRooms(n)
	lose := func(step func()) { bucket.losses.Store(1); step(); equal(t, bucket.losses.Load(), 0) }
	var c saves.Claim
	lose(func() { c = take(t, n, "attic", "", false) })
	lose(func() { write(t, c, "one") })
	lose(func() { check(t, c.Release(bounded(t), true)) })
	lose(func() { c = take(t, n, "attic", "one", true) })
	lose(func() { check(t, c.Drop(bounded(t))) })
	take(t, n, "attic", "", false)
}

func TestStaleReadsDecideNothing(t *testing.T) {
	config := newCluster(t)
	a, b := enter(t, config, "a:1"), enter(t, config, "b:1")
	c := take(t, a, "attic", "", false)
	write(t, c, "one")
	check(t, c.Release(bounded(t), true))
	free, err := a.rooms.Get(bounded(t), roomPrefix+"attic")
	check(t, err)
	c = take(t, a, "attic", "one", true)
	write(t, c, "two")

	bucket := flakyRooms(b)
	bucket.stale = []jetstream.KeyValueEntry{nil, free}
	is(t, refusal(t, b, "attic"), saves.ErrElsewhere)
	check(t, c.Release(bounded(t), false))
	bucket.stale = []jetstream.KeyValueEntry{nil, free}
	c = take(t, b, "attic", "two", false)

	bucket.stale = []jetstream.KeyValueEntry{free}
	bucket.losses.Store(1)
	write(t, c, "three")
	check(t, c.Held().Err())
}

func TestSavingLeavesTwoObjectsAndDroppingNone(t *testing.T) {
	n := enter(t, newCluster(t), "a:1")
	c := take(t, n, "attic", "", false)
	for i := range 5 {
		write(t, c, fmt.Sprint(i))
	}
	equal(t, messages(t, n, n.archive.streamName()), 4)
	check(t, c.Drop(bounded(t)))
	equal(t, messages(t, n, n.archive.streamName()), 0)
	equal(t, n.Has(bounded(t), "attic"), false)

	check(t, take(t, n, "attic", "", false).Release(bounded(t), false))
	equal(t, n.Has(bounded(t), "attic"), false)
}

func TestAFullQuotaRefusesOnlyNewRooms(t *testing.T) {
	config := newCluster(t)
	config.QuotaBytes = 1
	n := enter(t, config, "a:1")
	c := take(t, n, "attic", "", false)
	write(t, c, "one")
	check(t, c.Release(bounded(t), true))
	is(t, refusal(t, n, "cellar"), saves.ErrQuota)
	take(t, n, "main", "", false)
	check(t, take(t, n, "attic", "one", true).Drop(bounded(t)))
	take(t, n, "cellar", "", false)
}

func TestADamagedRecordIsAnErrorAndStays(t *testing.T) {
	n := enter(t, newCluster(t), "a:1")
	write(t, take(t, n, "cellar", "", false), "one")
	for value, want := range map[string]string{"{": "damaged", `{"version": 2}`: "version 2"} {
		_, err := n.rooms.PutString(bounded(t), roomPrefix+"attic", value)
		check(t, err)
		says(t, refusal(t, n, "attic"), want)
		_, err = n.sweep(bounded(t), nil)
		says(t, err, want)
		entry, err := n.rooms.Get(bounded(t), roomPrefix+"attic")
		check(t, err)
		equal(t, string(entry.Value()), value)
	}
}

func TestTheSweepTakesWhatWasAStrayTwice(t *testing.T) {
	n := enter(t, newCluster(t), "a:1")
	c := take(t, n, "attic", "", false)
	write(t, c, "previous")
	write(t, c, "kept")
	check(t, c.Release(bounded(t), true))
	check(t, take(t, n, "cellar", "", false).Drop(bounded(t)))
	_, err := n.archive.put(bounded(t), "attic", []byte("never committed"))
	check(t, err)
	equal(t, messages(t, n, streamOf(n.rooms)), 2)

	strays, err := n.sweep(bounded(t), nil)
	check(t, err)
	equal(t, messages(t, n, n.archive.streamName()), 6)
	equal(t, messages(t, n, streamOf(n.rooms)), 1)
	_, err = n.sweep(bounded(t), strays)
	check(t, err)
	equal(t, messages(t, n, n.archive.streamName()), 4)
	take(t, n, "attic", "kept", true)
	take(t, n, "cellar", "", false)
}
