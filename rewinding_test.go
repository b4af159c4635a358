package tickwire_test

import (
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

func TestAGameKeepsThePastOnlyIfItPredictsOrAsks(t *testing.T) {
	const rule = `World:System("idle", { run = function() end })`
	for _, c := range []struct {
		settings, script string
		want             bool
	}{
		{`{}`, "game.lua", false},
		{`{}`, "predicted.lua", true},
		{`{"maxRewindSeconds": 0.2}`, "game.lua", true},
		{`{"maxRewindSeconds": 0}`, "predicted.lua", false},
	} {
		files := testkit.Files{"game.lua": "", "game.json": c.settings}
		files[c.script] = rule
		room, err := testgame.Load(t, files).NewRoom(tickwire.RoomConfig{})
		testkit.NoError(t, err)
		if room.Rewinds() != c.want {
			t.Errorf("%+v: got %v", c, !c.want)
		}
		room.Release()
	}
	_, err := tickwire.LoadFS(testkit.FS(testkit.Files{"game.lua": "", "game.json": `{"maxRewindSeconds": 500}`}), "game")
	testkit.ErrorContains(t, err, "500 is out of range (0 to 5)")
}
