package scripting_test

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

const shootingRange = `
World:Component("Bolt", {})
World:OnStart(function()
  World:NewMap(12, 1):SetSolid(10, 0, true)
  for _, x in ipairs({ 7, 3, 15 }) do
    World:Spawn({ Position = { x = x, y = 0.5 }, Collider = {}, Health = {} })
  end
  World:Spawn({ Position = { y = 0.5 }, Velocity = { x = 4000 }, Collider = { width = 0.2, response = "pass" }, Bolt = {} })
end)
`

func TestOnTouchGoesAlongTheWayAndSkipsWhatHasGone(t *testing.T) {
	start(t, shootingRange+`
Events:OnTouch("Bolt", "TileMap", function(bolt) print("wall") bolt:Despawn() end)
Events:OnTouch("Health", "Bolt", function(victim, bolt) print(victim.Position.x, bolt.Velocity.x) end)
`).ticks(2).wantPrinted("3 4000; 7 4000; wall")
}

func TestOnTouchRunsOnceForAPairThatMatchesBothWays(t *testing.T) {
	start(t, `
World:OnStart(function()
  for _ = 1, 2 do World:Spawn({ Position = {}, Collider = { response = "pass" } }) end
end)
Events:OnTouch("Collider", "Collider", function() print(Time.Tick) end)
`).ticks(2).wantPrinted("1; 2")
}

func TestOnChangedTellsWhenAContactBeginsAndEnds(t *testing.T) {
	start(t, `
World:OnStart(function()
  World:Spawn({ Position = {}, Collider = { shape = "box", width = 9 } })
  World:Spawn({ Position = { y = 1.15 }, Velocity = {}, Collider = {}, Touching = {} })
end)
World:System("fall", { query = { "Velocity" }, each = function(v) v.y = Time.Tick < 5 and -3 or 3 end })
Events:OnChanged("Touching", function(_, _, now) print(Time.Tick, now.below, #now.entities) end)
`).ticks(8).wantPrinted("2 true 1; 5 false 0")
}

func TestOnTouchNamesAnUnknownComponent(t *testing.T) {
	_, err := setup{script: `Events:OnTouch("Health", "Tilemapp", print)`}.try(t)
	testkit.ErrorContains(t, err, "Events:OnTouch", "Tilemapp")
}
