package client_test

import (
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

func TestPredictionEndsWhenTheServerComesBackWithoutItsRules(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		files := testkit.Files{"game.json": `{"name": "count"}`, "game.lua": counterGame}
		plain := testgame.Load(t, files)
		files["predicted.lua"] = `World:System("idle", { run = function() end })`
		s := serve(t, testgame.Load(t, files), withData(t.TempDir()))
		p := s.join(client.Config{})
		p.until(func() bool { return p.Stats().PredictedTicks > 0 })
		s.restart(plain)
		p.until(func() bool { return p.Stats().Reconnects > 0 })
		before := p.Stats().PredictedTicks
		p.ticks(30)
		testkit.Equal(t, p.Stats().PredictedTicks, before)
	})
}
