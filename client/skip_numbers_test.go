package client_test

import (
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/scripting/frontend"
)

func TestSkippedNumbersAreCheckedAndModulesStillGetThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, counterGame))
		plain, withModules := s.join(client.Config{}), s.join(client.Config{Host: frontend.NewHeadless(frontend.HeadlessConfig{})})
		plain.SkipNumbers()
		withModules.SkipNumbers()
		plain.send("add", nil)
		plain.ticks(40)
		withModules.ticks(40)
		if stats := plain.Stats(); plain.count() != 0 || withModules.count() != 1 || stats.Checksums == 0 || stats.Mismatches != 0 {
			t.Errorf("counts %d and %d, %+v", plain.count(), withModules.count(), stats)
		}
	})
}

func TestPredictedRulesEndTheSkippingOfNumbers(t *testing.T) {
	withFiles(t, testkit.Files{"game.lua": counterGame, "predicted.lua": ""}, func(t *testing.T, r *shootingRange) {
		c := testkit.Must(client.Join(t.Context(), r.listener.Dial, joinURL, client.Config{}))
		defer c.Close()
		countAfterAdding := func() int {
			c.SkipNumbers()
			testkit.NoError(t, c.Send("add", nil, nil))
			for range 5 {
				testkit.NoError(t, c.Next(t.Context()))
			}
			return count(c.World())
		}
		testkit.DeepEqual(t, countAfterAdding(), 0)
		r.files["predicted.lua"].Data = []byte(`Commands:Define("hop", { from = "player", run = function() end })`)
		r.reread()
		testkit.DeepEqual(t, countAfterAdding(), 2)
		testkit.DeepEqual(t, countAfterAdding(), 3)
	})
}
