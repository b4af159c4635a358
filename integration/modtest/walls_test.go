package modtest

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

// doorGame puts a door between the origin and the points on the x axis beyond 4.
const doorGame = secretGame + `
local map
World:OnStart(function() map = World:NewMap(16, 16) end)
define("door", "player", { shut = "bool" }, function(params) map:SetSolid(3, 0, params.shut) end)
`

func TestAWallHidesAnEnemyFromBothHalvesAndFromCommands(t *testing.T) {
	const census = `print(#Agents:GetEnemies(), World:Count("Purse"), #World:Near(Vector3.zero, 1000))`
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Load(t, testkit.Files{"game.json": `{"uploads": "any", "visibility": "lineOfSight"}`, "game.lua": doorGame}))
		ann, bob := s.join("ann"), s.join("bob")
		bob.order("go", map[string]any{"x": 6})
		enemy := bob.probe("", `print(Agents:GetLocalAgent().Entity.id)`)
		touch := func(id string) string {
			return strings.ReplaceAll(ann.probe("", `Commands:Send("touch", { target = `+id+` }, { onResult = print })`), id, "ID")
		}
		unknown := touch("987654")
		testkit.Contains(t, unknown, "false ")
		for _, c := range []struct {
			isShut         bool
			census, answer string
		}{{true, "0 1 1", unknown}, {false, "1 2 2", "true"}} {
			bob.order("door", map[string]any{"shut": c.isShut})
			testkit.Equal(t, ann.probe("", census), c.census)
			testkit.Equal(t, ann.probe(census, ""), c.census)
			testkit.Equal(t, touch(enemy), c.answer)
		}
	})
}
