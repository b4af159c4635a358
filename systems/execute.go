package systems

import "github.com/tickwire/tickwire/ecs"

// runCommands runs the commands that are waiting. Any that they queue wait for the next tick.
func (s *Simulation) runCommands() {
	q := &s.commands
	if len(q.waiting) > 0 {
		s.beginStep()
	}
	q.running, q.waiting = q.waiting, q.running[:0]
	for _, next := range q.running {
		var err error
		if next.player != ecs.None {
			err = s.extension.runPlayerCommand(next)
		} else if err = s.execute(next, s.checkAlive); isRefusal(err) {
			s.config.Logger.Debug("a command of the game was refused", "command", next.Name, "reason", err)
		}
		if next.done != nil {
			next.done(err)
		}
	}
	clear(q.running)
	s.endStep("(commands)")
}

// execute checks a command's parameters and runs it. mayName says which entities its sender may name.
func (s *Simulation) execute(q queuedCommand, mayName entityCheck) error {
	var params ecs.Record
	c, err := findCommand(s.linked.commands, q.Name, q.sender())
	switch {
	case err != nil:
	case q.isReply:
		params = c.parseReply(q.Params, s.world)
	default:
		if params, err = c.parse(q.Params); err == nil {
			err = c.checkEntities(params, mayName)
		}
	}
	if err != nil {
		return Refusal(err.Error())
	}
	var announcement ecs.Fields
	if c.Announce {
		announcement = fieldsOf(params) // Run may change the parameters.
	}
	err = s.try(c.guard, func() error {
		s.effects.runCommand(q)
		return c.Run(params, q.player)
	})
	if err == nil && c.Announce {
		s.run(c.guard, func() error {
			s.effects.runCommand(q)
			return s.extension.announce(c.Name, announcement)
		})
	}
	return err
}

// checkAlive is the entityCheck of the game's own commands, which may name any living entity.
func (s *Simulation) checkAlive(e ecs.Entity, _ bool) error {
	if !s.world.Alive(e) {
		return errEntityGone
	}
	return nil
}
