package systems

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// ownMovement returns the system movement as a client runs it. It moves the player's objects and the colliders that
// push. Other movers stay where the server last had them.
func (p *Prediction) ownMovement() System {
	p.collisions.solver.MoveOnly(p.Predicts)
	var own []ecs.Entity
	return System{Name: movementName, Stage: Post, Run: func(tick *Tick) error {
		own = p.AppendOwned(own[:0], p.player)
		if owner := p.builtins.Owner.Get(p.player); owner == nil || owner.Player != p.player {
			own = append(own, p.player)
		}
		for _, e := range own {
			position, velocity := p.builtins.Position.Get(e), p.builtins.Velocity.Get(e)
			if position != nil && velocity != nil && !p.builtins.Collider.Has(e) {
				moved := []components.Position{*position}
				movePortably(moved, []components.Velocity{*velocity}, tick.Delta)
				*position = moved[0]
			}
		}
		if p.collisions.solver.Idle() {
			return nil
		}
		return p.collisions.step(tick.Delta, p.linked.onTouch)
	}}
}

// AppendPushers appends the moving colliders that push. Step moves them along their Velocity, whoever owns them.
func (p *Prediction) AppendPushers(dst []ecs.Entity) []ecs.Entity {
	for e, collider := range p.movers.All() {
		if collider.Response == components.Push {
			dst = append(dst, e)
		}
	}
	return dst
}
