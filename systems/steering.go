package systems

import (
	"errors"
	"math"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// controls holds the input and the aim that a player's modules have set for the player's agent.
type controls struct {
	input components.AgentInput
	aim   components.Aim

	agent   ecs.Entity // the player's agent, as found in this tick
	steered ecs.Entity // the agent that last got this player's input and aim
}

func (c *controls) isIdle() bool {
	return c.input == components.AgentInput{} && c.aim == components.Aim{}
}

// steering copies each player's input and aim to the player's agent.
type steering struct {
	sim    *Simulation
	roster *roster
	inputs *InputLog

	agents *ecs.Query1[components.Agent]
	active bool // some player's controls are not idle, or were not in the last tick
}

func newSteering(sim *Simulation, roster *roster, inputs *InputLog) steering {
	return steering{sim: sim, roster: roster, inputs: inputs, agents: ecs.NewQuery1[components.Agent](sim.world)}
}

// SetInput sets the input for a player's agent, starting with this tick's commands. The input stays in effect
// until the next call, carries over to the player's next agent, and is suspended while the player is
// disconnected. The move vector is clamped to length 1. The bits of Pressed accumulate until the agent gets
// them, and then stay set for one tick.
func (s *steering) SetInput(player ecs.Entity, input components.AgentInput) error {
	if err := checkNotFrozen(s.sim.world, "set a player's input"); err != nil {
		return err
	}
	if s.inputs.beginFor(inputSteer, player) {
		s.inputs.data = appendAgentInput(s.inputs.data, input)
	}
	p := s.roster.byEntity[player]
	switch {
	case p == nil:
		return errNotPlayer
	case !finite(input.MoveX, input.MoveY, input.Pitch, input.Yaw):
		return errors.New("a move direction and a look rotation must be finite")
	}
	x, y := float64(input.MoveX), float64(input.MoveY)
	if length := math.Sqrt(float64(x*x) + float64(y*y)); length > 1 {
		input.MoveX, input.MoveY = float32(x/length), float32(y/length)
	}
	input.Pressed |= p.input.Pressed
	p.input, s.active = input, true
	return nil
}

// SetAim sets where a player's agent aims. The aim stays in effect as the input of SetInput does. The agent's
// Aim.Target is None in the ticks in which the player does not see the target.
func (s *steering) SetAim(player ecs.Entity, aim components.Aim) error {
	if err := checkNotFrozen(s.sim.world, "set a player's aim"); err != nil {
		return err
	}
	if s.inputs.beginFor(inputAim, player) {
		s.inputs.data = appendAim(s.inputs.data, aim)
	}
	p := s.roster.byEntity[player]
	switch {
	case p == nil:
		return errNotPlayer
	case !finite(aim.X, aim.Y, aim.Z):
		return errors.New("the position to aim at must be finite")
	}
	p.aim, s.active = aim, true
	return nil
}

func finite(numbers ...float32) bool {
	for _, n := range numbers {
		if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
			return false
		}
	}
	return true
}

// apply copies each player's input and aim to the player's agent. It leaves the agents of idle players alone, so
// that the game can steer those agents itself.
func (s *steering) apply() {
	if !s.active {
		return
	}
	s.findAgents()
	// An agent that changes hands is reset before its new owner's values arrive.
	for _, p := range s.roster.seated {
		if p.state != connected || p.isIdle() {
			p.agent = ecs.None
		}
		if p.steered != p.agent {
			s.steer(p.steered, components.AgentInput{}, components.Aim{})
		}
	}
	s.active = false
	for _, p := range s.roster.seated {
		s.active = s.active || !p.isIdle()
		aim := p.aim
		if !s.sim.world.Alive(aim.Target) || !p.view.Sees(aim.Target) {
			aim.Target = ecs.None
		}
		s.steer(p.agent, p.input, aim)
		p.steered, p.agent, p.input.Pressed = p.agent, ecs.None, 0
	}
}

// findAgents picks for each player the agent with the lowest id among the player's own.
func (s *steering) findAgents() {
	for e := range s.agents.All() {
		if p := s.roster.byEntity[s.sim.OwnerOf(e)]; p != nil && p.state != away && (p.agent == ecs.None || e < p.agent) {
			p.agent = e
		}
	}
}

func (s *steering) steer(agent ecs.Entity, input components.AgentInput, aim components.Aim) {
	if held := s.sim.builtins.AgentInput.Get(agent); held != nil {
		*held = input
	}
	if held := s.sim.builtins.Aim.Get(agent); held != nil {
		*held = aim
	}
}

// resume reactivates apply if a player who has returned or been restored has controls to apply, or an agent to reset.
func (s *steering) resume(p *player) { s.active = s.active || !p.isIdle() || p.steered != ecs.None }

// release resets the agent of a player who leaves, because the agent may stay in the world.
func (s *steering) release(p *player) {
	s.steer(p.steered, components.AgentInput{}, components.Aim{})
	p.controls = controls{}
}
