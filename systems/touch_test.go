package systems

import (
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestMovementSharesItsGroupOnlyWhileThereIsNoCollider(t *testing.T) {
	s := NewSimulation(Config{})
	var e ecs.Entity
	var neighbours int
	var seen float32
	testkit.NoError(t, s.AddSystem(System{Name: "read", Stage: Post, Reads: []*ecs.Component{s.builtins.Velocity.Component()}, Run: func(*Tick) error {
		neighbours, seen = len(s.activity.group.Load().members)-1, s.builtins.Velocity.Get(e).X
		return nil
	}}))
	e = testkit.Must(s.world.Spawn(nil, components.Position{}, components.Velocity{X: 100}))
	testkit.NoError(t, s.Start())
	testkit.NoError(t, s.Tick())
	testkit.Equal(t, neighbours, 1)

	body := ecs.Default[components.Collider]()
	testkit.NoError(t, s.world.Add(e, body, components.Position{}))
	testkit.Must(s.world.Spawn(nil, body, components.Position{X: 2}))
	testkit.NoError(t, s.Tick())
	testkit.Equal(t, neighbours, 0)
	testkit.Equal(t, seen, 0)
}
