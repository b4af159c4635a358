package systems

import (
	"errors"

	"github.com/tickwire/tickwire/ecs"
)

// throttleSeconds is how long a player's commands are refused after one has overrun.
const throttleSeconds = 5

// runCommands runs what is waiting now. What that queues waits for the next tick.
func (r *Room) runCommands() {
	q := &r.commands
	if len(q.waiting) == 0 {
		return
	}
	r.beginStep()
	q.running, q.waiting = q.waiting, q.running[:0]
	for _, next := range q.running {
		var err error
		if next.player != ecs.None {
			err = r.runForPlayer(next)
			r.answer(next, err)
		} else if err = r.execute(next); isRefusal(err) {
			r.config.Logger.Debug("a command of the game was refused", "command", next.Name, "reason", err)
		}
		if next.done != nil {
			next.done(err)
		}
	}
	clear(q.running)
}

func (r *Room) runForPlayer(q queued) error {
	p := r.byEntity[q.player]
	if p == nil || p.state == away || p.kicked || !r.world.Alive(p.entity) {
		return errNotPlaying
	}
	if r.now.Number < p.throttledUntil {
		return Refusal("your commands are paused, because one of them took too long")
	}
	err := r.execute(q)
	if err == nil {
		return nil
	}
	if errors.Is(err, ErrOverrun) {
		p.throttledUntil = r.now.Number + r.ticksIn(throttleSeconds)
	}
	return refusalFor(err, "the command failed on the server")
}

func (r *Room) execute(q queued) error {
	var params ecs.Record
	c, err := r.command(q.Name, q.sender())
	if err == nil {
		params, err = c.parse(q.Params)
	}
	if err == nil {
		err = r.checkEntities(c, params, q.player)
	}
	if err != nil {
		return Refusal(err.Error())
	}
	var announcement ecs.Fields
	if c.Announce {
		announcement = fieldsOf(params) // before Run can change them
	}
	if err := r.try(&c.guard, func() error { return c.Run(params, q.player) }); err != nil {
		return err
	}
	if c.Announce {
		r.run(&c.guard, func() error { return r.announce(c.Name, announcement) })
	}
	return nil
}
