package client_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport"
)

func TestInputRightAfterJoiningNeedsNoCorrection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Load(t, testkit.Files{
			"predicted.lua": `World:System("walk", { query = { "AgentInput", "Velocity" }, each = function(input, v) v.x = input.moveX end })`,
			"game.lua":      `Players:OnJoin(function(p) World:Spawn({ NetComponent = {}, Agent = {}, Owner = { player = p }, Position = {}, Velocity = {} }) end)`,
		})
		listener := transport.NewMemoryListener()
		server := testgame.Serve(t, game, tickwire.ServerConfig{Listener: listener})
		dial := listener.DialOver(transport.NewLine(transport.Link{Lag: 150 * time.Millisecond}))
		c := testkit.Must(client.Join(t.Context(), dial, server.URL(), client.Config{}))
		defer c.Close()
		testkit.NoError(t, c.SetInput(components.AgentInput{MoveX: 1}))
		for range 30 {
			testkit.NoError(t, c.Next(t.Context()))
		}
		if stats := c.Stats(); stats.Corrections != 0 || stats.PredictedTicks < 30 {
			t.Errorf("%+v", stats)
		}
	})
}
