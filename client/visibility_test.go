package client_test

import (
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

// The rule is the one in docs/networking.md.
func TestGamesOwnRuleHidesObjectsFromClients(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type Cloaked struct{}
		game := testgame.Lua(t, `World:Component("Counter", { n = "int" })
			Players:OnJoin(function(player, options)
			  World:Spawn({ NetComponent = {}, Cloaked = {}, Owner = { player = player }, Counter = options })
			end)`)
		game.Setup(func(room *tickwire.Room) error {
			cloaked := ecs.NewMap[Cloaked](room.World())
			room.AddVisibilityRule(cloaked.Component(), func(player, object ecs.Entity) bool {
				return room.OwnerOf(object) == player
			})
			return nil
		})
		s := serve(t, game)
		one, ten := s.join(client.Config{Options: map[string]int{"n": 1}}), s.join(client.Config{Options: map[string]int{"n": 10}})
		if one.ticks(5); one.count() != 1 || ten.count() != 10 {
			t.Errorf("they see %d and %d", one.count(), ten.count())
		}
	})
}
