package systems

import (
	"errors"
	"math"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// steering is what a player's modules ask of its agent.
type steering struct {
	input components.AgentInput
	aim   components.Aim

	agent   ecs.Entity // as found in this tick
	steered ecs.Entity // the agent that still has this player's values
}

// SetInput says what a player asks of its agent, from this tick's commands on. It
// holds until the next call, moves to the player's next agent, and pauses while the
// player is disconnected. The move is cut to length 1. Pressed adds up until the
// agent gets it, and then lasts one tick.
func (r *Room) SetInput(player ecs.Entity, input components.AgentInput) error {
	if err := r.checkThawed("set a player's input"); err != nil {
		return err
	}
	if r.keepOf(inputSteer, player) {
		r.inputs = appendAgentInput(r.inputs, input)
	}
	p := r.byEntity[player]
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
	p.input, r.steers = input, true
	return nil
}

// SetAim says where a player's agent aims, and holds as SetInput does. The agent's
// Aim has the target only in those ticks in which the player sees it.
func (r *Room) SetAim(player ecs.Entity, aim components.Aim) error {
	if err := r.checkThawed("set a player's aim"); err != nil {
		return err
	}
	if r.keepOf(inputAim, player) {
		r.inputs = appendAim(r.inputs, aim)
	}
	p := r.byEntity[player]
	switch {
	case p == nil:
		return errNotPlayer
	case !finite(aim.X, aim.Y, aim.Z):
		return errors.New("the position to aim at must be finite")
	}
	p.aim, r.steers = aim, true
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

// steerAgents leaves alone the agents of players who ask for nothing, so a game may steer those itself.
func (r *Room) steerAgents() {
	if !r.steers {
		return
	}
	r.findAgents()
	// An agent that changes hands is let go before its new owner's values arrive.
	for _, p := range r.present {
		if p.state != connected || p.asksNothing() {
			p.agent = ecs.None
		}
		if p.steered != p.agent {
			r.steer(p.steered, components.AgentInput{}, components.Aim{})
		}
	}
	r.steers = false
	for _, p := range r.present {
		r.steers = r.steers || !p.asksNothing()
		aim := p.aim
		if !r.world.Alive(aim.Target) || !p.view.Sees(aim.Target) {
			aim.Target = ecs.None
		}
		r.steer(p.agent, p.input, aim)
		p.steered, p.agent, p.input.Pressed = p.agent, ecs.None, 0
	}
}

func (s *steering) asksNothing() bool {
	return s.input == components.AgentInput{} && s.aim == components.Aim{}
}

// findAgents picks for each player the agent with the lowest id among its own.
func (r *Room) findAgents() {
	for e := range r.agents.All() {
		if p := r.byEntity[r.OwnerOf(e)]; p != nil && p.state != away && (p.agent == ecs.None || e < p.agent) {
			p.agent = e
		}
	}
}

func (r *Room) steer(agent ecs.Entity, input components.AgentInput, aim components.Aim) {
	if held := r.builtins.AgentInput.Get(agent); held != nil {
		*held = input
	}
	if held := r.builtins.Aim.Get(agent); held != nil {
		*held = aim
	}
}

// releaseAgent is for a player who leaves: its agent may stay in the world.
func (r *Room) releaseAgent(p *player) {
	r.steer(p.steered, components.AgentInput{}, components.Aim{})
	p.steering = steering{}
}
