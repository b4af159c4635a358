package ecs_test

import (
	"testing"

	"github.com/tickwire/tickwire/ecs"
)

func TestAFollowerNeverMakesAnIDOfTheWorldThatItFollows(t *testing.T) {
	leader, follower := ecs.NewWorld(ecs.Config{}), ecs.NewWorld(ecs.Config{})
	follower.Follow()
	for round := range 100 {
		e, _ := leader.Spawn(nil)
		if err := follower.Store(ecs.MainStore).SpawnAs(e, nil); err != nil {
			t.Fatal(err)
		}
		if round%2 == 0 {
			leader.Despawn(e)
			follower.Despawn(e)
		}
		first, _ := follower.Spawn(nil)
		second, _ := follower.Spawn(nil)
		if min(first.Generation(), second.Generation()) < ecs.LocalGeneration || follower.Len() != leader.Len()+2 {
			t.Fatalf("round %d: the follower made %d and %d, and has %d entities", round, first, second, follower.Len())
		}
		follower.Despawn(first)
		follower.Despawn(second)
	}
	if follower.IndexLimit() > leader.IndexLimit()+2 {
		t.Errorf("the follower uses %d indexes for the leader's %d", follower.IndexLimit(), leader.IndexLimit())
	}
}

func TestAFollowerTakesTheIndexOfASpawnThatWasUndone(t *testing.T) {
	leader, follower := ecs.NewWorld(ecs.Config{}), ecs.NewWorld(ecs.Config{})
	follower.Follow()
	journal := follower.Journal()
	journal.Begin()
	undone, _ := journal.Spawn(nil, nil)
	journal.Undo()
	e, _ := leader.Spawn(nil)
	if err := follower.Store(ecs.MainStore).SpawnAs(e, nil); err != nil || e.Index() != undone.Index() || follower.Alive(undone) {
		t.Errorf("spawning %d in place of %d: %v", e, undone, err)
	}
}
