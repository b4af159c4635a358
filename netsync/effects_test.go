package netsync_test

import (
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/systems"
)

func TestEffectsNameNoObjectThatThePlayerDoesNotSee(t *testing.T) {
	g := declareGame(t, systems.Config{}, netsync.Config{})
	var guns []ecs.Entity
	var brittle ecs.Entity
	testkit.NoError(t, g.DeclarePredicted(func() error {
		return g.AddSystem(systems.Func("fire", func(*systems.Tick) error {
			for _, gun := range guns {
				g.RunFor(gun)
				g.Spawn(net{})
				testkit.NoError(t, g.NotifyAll("bang", nil))
				if gun == brittle {
					g.Despawn(gun)
				}
			}
			return nil
		}))
	}))
	testkit.NoError(t, g.Start())
	player := g.join().Player()
	testkit.NoError(t, g.Hide(g.world.Store("vault"), player))
	mine := owner{Player: player}
	seen := g.Spawn(net{}, mine)
	brittle = g.Spawn(mine)
	guns = []ecs.Entity{g.Spawn(mine), g.SpawnIn("vault", net{}, mine), brittle, seen}
	g.Step(1)
	var named []ecs.Entity
	for _, effect := range g.Effects(player) {
		named = append(named, effect.By)
	}
	testkit.DeepEqual(t, named, []ecs.Entity{seen, seen})
	testkit.Equal(t, len(g.Notifications(player)), len(guns))
}

func TestEffectsNameADespawnedObjectOnlyIfThePlayerSawItOrWouldHave(t *testing.T) {
	g := declareGame(t, systems.Config{}, netsync.Config{})
	var guns, sparks []ecs.Entity
	testkit.NoError(t, g.DeclarePredicted(func() error {
		return g.AddSystem(systems.Func("burst", func(*systems.Tick) error {
			for _, gun := range guns {
				g.RunFor(gun)
				sparks = append(sparks, g.Spawn(net{}))
				g.Despawn(sparks[len(sparks)-1])
				g.Despawn(g.SpawnIn("vault", net{}))
				testkit.NoError(t, g.NotifyAll("bang", nil))
				g.RunFor(ecs.None)
				g.Despawn(gun)
			}
			return nil
		}))
	}))
	testkit.NoError(t, g.Start())
	player := g.join().Player()
	testkit.NoError(t, g.Hide(g.world.Store("vault"), player))
	mine := owner{Player: player}
	seen, hidden := g.Spawn(net{}, mine), g.SpawnIn("vault", net{}, mine)
	g.Step(1)
	fresh := g.Spawn(net{}, mine)
	guns = []ecs.Entity{seen, fresh, hidden, g.SpawnIn("vault", net{}, mine)}
	g.Step(1)
	var named [][2]ecs.Entity
	for _, effect := range g.Effects(player) {
		named = append(named, [2]ecs.Entity{effect.By, effect.Spawned})
	}
	testkit.DeepEqual(t, named, [][2]ecs.Entity{{seen, sparks[0]}, {fresh, sparks[1]}, {seen, ecs.None}, {fresh, ecs.None}})
}
