package cluster

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestANodeListsAndReadsSavesWithoutLockingThem(t *testing.T) {
	config := newCluster(t)
	a, b := join(t, config, "a:1"), join(t, config, "b:1")
	write(t, take(t, a, "attic", "", false), "running")
	stopped := take(t, a, "cellar", "", false)
	write(t, stopped, "stopped")
	testkit.NoError(t, stopped.Release(testkit.Context(t), true))

	rooms, err := b.Rooms(testkit.Context(t))
	testkit.NoError(t, err)
	testkit.Equal(t, fmt.Sprint(rooms), "[attic cellar]")
	for room, want := range map[string]string{"attic": "running", "cellar": "stopped", "nowhere": ""} {
		body, err := b.Peek(testkit.Context(t), room)
		testkit.NoError(t, err)
		testkit.Equal(t, string(body), want)
	}
	take(t, b, "cellar", "stopped", true)
}

func TestACopyOutlastsItsRoomAndTheSweeps(t *testing.T) {
	n := join(t, newCluster(t), "a:1")
	c := take(t, n, "attic", "", false)
	where, err := c.KeepCopy(testkit.Context(t), []byte("whole"))
	testkit.NoError(t, err)
	testkit.NoError(t, c.Delete(testkit.Context(t)))
	unused, err := n.collectGarbage(testkit.Context(t), nil)
	testkit.NoError(t, err)
	_, err = n.collectGarbage(testkit.Context(t), unused)
	testkit.NoError(t, err)

	copies := testkit.Must(n.saveBucket.js.ObjectStore(testkit.Context(t), "test-copies"))
	testkit.Equal(t, string(testkit.Must(saves.Unseal(testkit.Must(copies.GetBytes(testkit.Context(t), strings.Fields(where)[1]))))), "whole")
}

func TestPeekFollowsARoomWhoseSaveIsRemovedMeanwhile(t *testing.T) {
	config := newCluster(t)
	a, b := join(t, config, "a:1"), join(t, config, "b:1")
	c := take(t, a, "attic", "", false)
	write(t, c, "one")
	flakyRooms(b).stale = []jetstream.KeyValueEntry{testkit.Must(a.rooms.Get(testkit.Context(t), roomPrefix+"attic"))}
	write(t, c, "two")
	write(t, c, "three")
	testkit.Equal(t, string(testkit.Must(b.Peek(testkit.Context(t), "attic"))), "three")
}
