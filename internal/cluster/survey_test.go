package cluster

import (
	"fmt"
	"strings"
	"testing"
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

	copies, err := openArchive(bounded(t), &opener{js: n.archive.js}, "test-copies")
	check(t, err)
	body, err := copies.get(bounded(t), object{Name: strings.Fields(where)[1]})
	check(t, err)
	equal(t, string(body), "whole")
}
