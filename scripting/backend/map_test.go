package backend_test

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
)

func TestServerScriptReadsOnlyTheTilesInSight(t *testing.T) {
	serve(t, anything, func(s *server) {
		m := testkit.Must(s.NewMap(500, 10, space.MapOptions{Layers: []string{"walls"}}))
		testkit.NoError(t, m.SetTile(1, 1, 7, 1))
		testkit.NoError(t, m.SetTile(490, 1, 7, 1))
		p := s.join("one")
		p.run(`local map = World:Map()
print(map.width, map:IsSolid(1, 1), map:GetTile(1, 1), map:IsSolid(490, 1), map:GetTile(490, 1), (pcall(function() map:SetSolid(0, 0, true) end)))`)
		s.Step(1)
		testkit.Equal(t, p.console(), "500 true 7 false 0 false")
	})
}
