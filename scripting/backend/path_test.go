package backend_test

import (
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
)

func TestAPathGoesRoundOnlyWhatThePlayerSees(t *testing.T) {
	const ask = `Scheduler:OnTick(function()
			local function bends(x) return #World:Path({ y = 0.5 }, { x = x, y = 0.5 }) > 1 end
			print(bends(250), bends(-5), bends(-10), CpuLimit.RemainingCpuCycles)
		end)`
	serve(t, anything, func(s *server) {
		m := testkit.Must(s.Maps().New(256, 32, space.MapOptions{}))
		ann, bob := s.join("ann"), s.join("bob")
		body, net := ecs.Default[components.Collider](), components.NetComponent{}
		s.Spawn(net, body, components.Position{X: -8, Y: 0.5})
		s.Spawn(net, body, components.Position{X: -2, Y: 0.5}, components.Velocity{})
		s.Step(1)
		ann.run(ask)
		s.Step(1)
		before := ann.lastTick()
		testkit.Contains(t, before, "false false true ")

		bob.run(ask)
		s.Spawn(body, components.Position{X: -4, Y: 0.5})      // not replicated
		s.Spawn(net, body, components.Position{X: 60, Y: 0.5}) // out of sight
		testkit.NoError(t, m.SetSolid(200, 0, true))
		s.Step(2)
		testkit.Equal(t, ann.lastTick(), before) // down to the instructions that were charged

		testkit.NoError(t, m.SetSolid(6, 0, true))
		testkit.Contains(t, ann.lastTick(), "true false true ")

		body.Response = components.Push
		s.Spawn(net, body, components.Position{X: -3, Y: 0.5}, components.Velocity{})
		s.Step(1)
		testkit.Contains(t, ann.lastTick(), "true true true ")
	})
}
