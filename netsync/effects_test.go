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
