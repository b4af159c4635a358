package systems_test

import (
	"fmt"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

func TestDespawningAParentDespawnsAllBelowIt(t *testing.T) {
	for name, despawn := range map[string]func(g *game, root ecs.Entity){
		"through the room":  func(g *game, root ecs.Entity) { g.Despawn(root) },
		"through the world": func(g *game, root ecs.Entity) { g.World().Despawn(root); g.Step(1) },
		"in a loop": func(g *game, _ ecs.Entity) {
			for root := range ecs.NewQuery1[health](g.World()).All() {
				g.Despawn(root)
			}
		},
	} {
		for _, ring := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " ring=", ring), func(t *testing.T) {
				g := newGame(t, systems.Config{})
				g.start()
				root := g.Spawn(health{})
				g.Spawn(parent{Entity: g.Spawn(parent{})})
				last := root
				for range 500 {
					last = g.Spawn(parent{Entity: last})
				}
				if ring {
					testkit.NoError(t, g.World().Add(root, parent{Entity: last}))
				}
				g.Step(1)
				testkit.Equal(t, g.World().Len(), 503)
				despawn(g, root)
				testkit.Equal(t, g.World().Len(), 2)
			})
		}
	}
}

func TestAChildThatIsGivenADeadParentAfterQuietTicksIsDespawned(t *testing.T) {
	for _, keepsPointer := range []bool{false, true} {
		g := newGame(t, systems.Config{})
		g.start()
		dead, child := g.Spawn(health{}), g.Spawn(parent{Entity: g.Spawn(health{})})
		g.Despawn(dead)
		adopt := func() { testkit.NoError(t, g.World().Add(child, parent{Entity: dead})) }
		if keepsPointer {
			kept := g.Builtins().Parent.Get(child)
			adopt = func() { kept.Entity = dead }
		}
		g.Step(3)
		adopt()
		g.Step(1)
		testkit.Equal(t, g.World().Alive(child), false)
	}
}

func TestAppendOwnedFollowsOwners(t *testing.T) {
	g := newGame(t, systems.Config{})
	g.start()
	a, b := g.join(""), g.join("")
	sword, shield := g.Spawn(owner{Player: a}, health{}), g.Spawn(owner{Player: a})
	alike(t, g.AppendOwned([]ecs.Entity{b}, a), []ecs.Entity{b, sword, shield})
	g.system("steal", func() error { g.Builtins().Owner.Get(sword).Player = b; return nil })
	g.system("count", func() error { return g.note(g.AppendOwned(nil, a), g.AppendOwned(nil, b)) })
	g.Step(1)
	g.noted(fmt.Sprint([]ecs.Entity{shield}, []ecs.Entity{sword}))
	testkit.Equal(t, g.OwnerOf(sword), b)
}

func TestAppendNearIsNearestFirstAsTheSystemBegan(t *testing.T) {
	g := newGame(t, systems.Config{})
	g.KeepPositions()
	edge, doomed, near := g.Spawn(position{X: 3, Z: 4}), g.Spawn(position{}), g.Spawn(position{Y: -1})
	far := g.Spawn(position{X: 5.01})
	g.system("first", func() error {
		g.Builtins().Position.Get(far).X = 0
		g.Despawn(doomed)
		return g.note(g.AppendNear(nil, position{}, 5))
	})
	g.system("second", func() error { return g.note(g.AppendNear(nil, position{}, 5)) })
	g.start()
	g.Step(1)
	g.noted(fmt.Sprint([]ecs.Entity{near, edge}), fmt.Sprint([]ecs.Entity{far, near, edge}))
}
