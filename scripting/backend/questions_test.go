package backend_test

import (
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
)

func TestQuestionsTellAScriptNothingHidden(t *testing.T) {
	const ask = `Scheduler:OnTick(function()
			local me = Agents:GetLocalAgent()
			local function reach(x) local hit = World:Raycast({ y = 0.5 }, { x = x }, math.huge)  return hit and hit.distance end
			local nearest = World:Nearest(me, math.huge, { ignore = me })
			print(reach(1), reach(-1), nearest and nearest.Position.x, #World:Near(me, 500, { store = "secret" }), CpuLimit.RemainingCpuCycles)
		end)`
	serve(t, anything, func(s *server) {
		m, err := s.Maps().New(256, 32, space.MapOptions{})
		testkit.NoError(t, err)
		ann, bob := s.join("ann"), s.join("bob")
		bob.moveTo(200)
		body, net := ecs.Default[components.Collider](), components.NetComponent{}
		s.Spawn(net, body, components.Position{X: -8, Y: 0.5})
		s.Step(1)
		ann.run(ask)
		s.Step(1)
		before := ann.lastTick()
		testkit.Contains(t, before, "nil 7.5 -8 0 ")

		for i := range 50 {
			s.Spawn(body, components.Position{X: -2 - float32(i)/10, Y: 0.5})   // not replicated
			s.Spawn(net, body, components.Position{X: 20 + float32(i), Y: 0.5}) // out of sight
		}
		_, err = s.World().Store("secret").Spawn(nil, net, body, components.Position{X: 3, Y: 0.5})
		testkit.NoError(t, err)
		s.Views().Of(ann.Player()).SetHidden(s.World().Store("secret"), true)
		testkit.NoError(t, m.SetSolid(200, 0, true))
		s.Step(1)
		testkit.Equal(t, ann.lastTick(), before) // down to the instructions that were charged

		testkit.NoError(t, m.SetSolid(6, 0, true))
		testkit.Contains(t, ann.lastTick(), "6 7.5 -8 0 ")

		// The far chunk comes into sight, and the near one goes.
		ann.moveTo(180)
		s.Step(1)
		testkit.Contains(t, ann.lastTick(), "200 nil nil 0 ")

		s.Views().Of(ann.Player()).SetHidden(s.World().Store("tilemap"), true)
		s.Step(1)
		testkit.Contains(t, ann.lastTick(), "nil nil nil 0 ")
	})
}
