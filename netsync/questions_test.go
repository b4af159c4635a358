package netsync_test

import (
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

func TestAClientAsksAboutItsReplica(t *testing.T) {
	type Collider struct{ Mine bool } // The built-in goes on under another name.
	g := declareGame(t, systems.Config{}, netsync.Config{})
	ecs.NewMap[Collider](g.world)
	testkit.NoError(t, g.Start())
	p := g.join()
	g.Step(2)
	index, err := p.Index(space.XY)
	testkit.NoError(t, err)
	reach := func() float64 {
		g.Step(1)
		hit, _ := index.Obstacles().Raycast(space.Point{Y: 0.5}, space.Point{X: 1}, 99, space.Filter{})
		return hit.Distance
	}
	testkit.Equal(t, reach(), 0)

	m, err := g.Maps().New(40, 4, space.MapOptions{})
	testkit.NoError(t, err)
	testkit.NoError(t, m.SetSolid(35, 0, true))
	g.Spawn(position{X: 2, Y: 0.5}, ecs.Default[components.Collider]()) // not replicated
	g.Spawn(net{}, position{X: 30, Y: 0.5}, Collider{})
	testkit.Equal(t, reach(), 35)

	crate := g.Spawn(net{}, position{X: 5, Y: 0.5}, ecs.Default[components.Collider]())
	testkit.Equal(t, reach(), 4.5)
	g.Builtins().Position.Get(crate).X = 9
	testkit.Equal(t, reach(), 8.5)
	testkit.Equal(t, index.Places().Nearest(position{}, 99, space.Filter{}), crate)
}
