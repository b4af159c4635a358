package systems_test

import (
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

func TestThreadsAskAboutTheStartOfTheirSystem(t *testing.T) {
	const bodies = 20_000
	g := newGame(t, systems.Config{})
	g.KeepPositions()
	m, err := g.Maps().New(4, 4, space.MapOptions{})
	testkit.NoError(t, err)
	var all []ecs.Entity
	for i := range bodies {
		all = append(all, g.Spawn(position{X: float32(5 + 2*i), Y: 0.5}, health{Max: int32(i)}, components.Collider{Width: 1}))
	}
	query := ecs.NewQuery2[position, health](g.World())
	g.system("ask", func() error {
		testkit.NoError(t, m.SetSolid(0, 0, true))
		query.Parallel(func(part ecs.Table2[position, health]) {
			for e, row := range part.All() {
				hit, _ := g.Raycast(space.XY.Project(*row.A), space.Point{X: -1}, 9, space.Filter{})
				nearest := g.Nearest(*row.A, 9, space.Filter{Ignore: e})
				if i := row.B.Max; i == 0 && hit.Entity == m.Entity() || i > 0 && hit.Entity == all[i-1] && nearest == all[i-1] {
					row.B.Current++
				}
				row.A.Y += 100
			}
		})
		return nil
	})
	g.start()
	g.Step(1)
	for _, e := range all {
		testkit.Equal(t, g.health(e).Current, 1)
	}
}
