package tickwire_test

import "testing"

func TestOnTouchFollowsAReload(t *testing.T) {
	const pair = `World:OnStart(function()
  World:Spawn({ Position = {}, Collider = {}, Health = {} })
  World:Spawn({ Position = {}, Collider = {}, Team = {} })
end)
`
	e := edit(t, script(pair+`Events:OnTouch("Health", "Sight", function() print("old") end)`))
	e.save(script(pair + `Events:OnTouch("Health", "Team", function() print("new") end)`))
	e.tick()
	e.wantPrinted("new")
}
