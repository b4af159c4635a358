package systems_test

import (
	"math"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

type (
	input = components.AgentInput
	aim   = components.Aim
)

func (g *game) agent(player ecs.Entity) ecs.Entity {
	return g.Spawn(net{}, components.Agent{}, owner{Player: player})
}

func (g *game) input(agent ecs.Entity) input { return *g.Builtins().AgentInput.Get(agent) }

func TestModulesRunBetweenIntakeAndCommands(t *testing.T) {
	g := newGame(t, systems.Config{})
	g.command("own", func(ecs.Entity) error { return g.note("own") })
	g.command("scripted", func(ecs.Entity) error { return g.note("scripted") })
	g.start()
	player := g.join("")
	g.SetModules(func() { g.Submit(player, systems.Request{Name: "scripted", Reflex: true}) })
	g.Submit(player, systems.Request{Name: "own"})
	g.Step(1)
	g.noted("own", "scripted")
	testkit.Equal(t, g.Timings()[1].Name, "(modules)")
}

func TestInputHoldsAndPressedLastsOneTick(t *testing.T) {
	g := newGame(t, systems.Config{})
	g.start()
	player := g.join("")
	agent := g.agent(player)
	testkit.NoError(t, g.SetInput(player, input{Buttons: 2, Pressed: 2}))
	testkit.NoError(t, g.SetInput(player, input{MoveX: 3, MoveY: 4}))
	g.Step(1)
	testkit.Equal(t, g.input(agent), input{MoveX: 0.6, MoveY: 0.8, Pressed: 2})
	g.Step(1)
	testkit.Equal(t, g.input(agent), input{MoveX: 0.6, MoveY: 0.8})

	testkit.ErrorContains(t, g.SetInput(player, input{Yaw: float32(math.NaN())}), "finite")
	testkit.ErrorContains(t, g.SetAim(player, aim{Z: float32(math.Inf(1))}), "finite")
	testkit.ErrorContains(t, g.SetInput(agent, input{}), "not a player")
	testkit.NoError(t, g.SetInput(player, input{}))
	g.Step(1)
	testkit.Equal(t, g.input(agent), input{})

	g.Builtins().AgentInput.Get(agent).Yaw = 90
	g.Step(1)
	testkit.Equal(t, g.input(agent), input{Yaw: 90})
}

func TestInputFollowsThePlayerAndPausesWhileItIsGone(t *testing.T) {
	g := newGame(t, systems.Config{KeepPlayers: true})
	g.start()
	ann, bob := g.join("ann"), g.join("bob")
	first := g.agent(ann)
	testkit.NoError(t, g.SetInput(ann, input{MoveX: 1}))
	g.Step(1)
	g.Builtins().Owner.Get(first).Player = bob
	second := g.agent(ann)
	g.Step(1)
	testkit.Equal(t, g.input(first), input{})
	testkit.Equal(t, g.input(second), input{MoveX: 1})

	g.Disconnect(ann)
	g.Step(1)
	testkit.Equal(t, g.input(second), input{})
	testkit.NoError(t, g.Reconnect(ann))
	g.Step(1)
	testkit.Equal(t, g.input(second), input{MoveX: 1})

	g.Leave(ann)
	testkit.Equal(t, g.input(second), input{})
	g.join("ann")
	g.Step(1)
	testkit.Equal(t, g.input(second), input{})
}

func TestAimHasItsTargetOnlyWhileThePlayerSeesIt(t *testing.T) {
	g := newGame(t, systems.Config{})
	g.start()
	player := g.join("")
	agent, target := g.agent(player), g.Spawn(net{})
	g.Step(1)
	testkit.NoError(t, g.SetAim(player, aim{Active: true, X: 5, Target: target}))
	g.Step(1)
	testkit.Equal(t, *g.Builtins().Aim.Get(agent), aim{Active: true, X: 5, Target: target})
	g.Builtins().Net.Remove(target)
	g.Step(2)
	testkit.Equal(t, *g.Builtins().Aim.Get(agent), aim{Active: true, X: 5})
}
