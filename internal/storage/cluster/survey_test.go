package cluster

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/storage/saves"
)

func TestANodeListsAndReadsSavesWithoutClaimingThem(t *testing.T) {
	config := newCluster(t)
	a, b := enter(t, config, "a:1"), enter(t, config, "b:1")
	write(t, take(t, a, "attic", "", false), "running")
	stopped := take(t, a, "cellar", "", false)
	write(t, stopped, "stopped")
	check(t, stopped.Release(bounded(t), true))

	rooms, err := b.Rooms(bounded(t))
	check(t, err)
	equal(t, fmt.Sprint(rooms), "[attic cellar]")
	for room, want := range map[string]string{"attic": "running", "cellar": "stopped", "nowhere": ""} {
		body, err := b.Peek(bounded(t), room)
		check(t, err)
		equal(t, string(body), want)
	}
	take(t, b, "cellar", "stopped", true)
}

func TestACopyOutlastsItsRoomAndTheSweeps(t *testing.T) {
	n := enter(t, newCluster(t), "a:1")
	c := take(t, n, "attic", "", false)
	where, err := c.KeepCopy(bounded(t), []byte("whole"))
	check(t, err)
	check(t, c.Drop(bounded(t)))
	strays, err := n.sweep(bounded(t), nil)
	check(t, err)
	_, err = n.sweep(bounded(t), strays)
	check(t, err)

	copies := must(n.archive.js.ObjectStore(bounded(t), "test-copies"))
	equal(t, string(must(saves.Unseal(must(copies.GetBytes(bounded(t), strings.Fields(where)[1]))))), "whole")
}

func TestPeekFollowsARoomWhoseSaveIsRemovedMeanwhile(t *testing.T) {
	config := newCluster(t)
	a, b := enter(t, config, "a:1"), enter(t, config, "b:1")
	c := take(t, a, "attic", "", false)
	write(t, c, "one")
	flakyRooms(b).stale = []jetstream.KeyValueEntry{must(a.rooms.Get(bounded(t), roomPrefix+"attic"))}
	write(t, c, "two")
	write(t, c, "three")
	equal(t, string(must(b.Peek(bounded(t), "attic"))), "three")
}
