package backend_test

import (
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestAModulePaysOnceATickToFindAQuerysMatches(t *testing.T) {
	serve(t, anything, func(s *server) {
		for range 2000 {
			s.Spawn(components.NetComponent{}, components.Shape{})
		}
		p := s.join("ann")
		p.run(`Scheduler:OnTick(function()
			local n = 0
			for i = 1, 100 do
				for e in World:Query("Shape") do n = n + 1 break end
				if World:First("Shape") then n = n + World:Count("Shape") end
			end
			print(n)
		end)`)
		testkit.Equal(s.T, p.lastTick(), "200100")
		s.Spawn(components.NetComponent{}, components.Shape{})
		s.Step(1)
		testkit.Equal(s.T, p.lastTick(), "200200")
		testkit.Equal(s.T, s.pool.Suspensions(), 0)
	})
}
