package systems

import (
	"cmp"
	"container/heap"
	"fmt"
	"math"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

// Send queues a command from the game, to run after delay seconds. With a delay of 0, the command runs the next
// time that a tick runs commands. The parameters are checked now, and the command is dropped if an entity that
// they name has despawned before it runs.
//
// Any goroutine may call Send at any time. A command from outside the room's rules is
// queued before the next tick, and a recording keeps it.
func (s *Simulation) Send(name string, params ecs.Fields, delay float64) error {
	if s.prediction != nil {
		return nil // The server sends the command when it runs the same rule.
	}
	c := sentCommand{name, params, delay}
	if s.activity.includesCaller() {
		return s.sendNow(c)
	}
	return s.inbox.put(c, s.config.MaxWaitingCommands, &s.queueQuota)
}

// sendNow is Send for the goroutine that owns the simulation.
func (s *Simulation) sendNow(c sentCommand) error {
	if err := checkNotFrozen(s.world, "send a command"); err != nil {
		return err
	}
	if err := c.check(s.linked.commands); err != nil {
		return err
	}
	if err := cmp.Or(s.checkQueueSpace(), s.queueQuota.Take(queuedBytes(c.name, c.params))); err != nil {
		return fmt.Errorf("command %q: %w", c.name, err)
	}
	s.enqueue(c)
	return nil
}

// A sentCommand is a command of the game on its way to the queue.
type sentCommand struct {
	name   string
	params ecs.Fields
	delay  float64
}

// check validates a command against the definitions, and replaces its parameters with a copy.
func (c *sentCommand) check(commands map[string]*definedCommand) error {
	if commands == nil {
		return fmt.Errorf("command %q: the room has not started: send it from OnStart", c.name)
	}
	if c.delay < 0 || math.IsNaN(c.delay) {
		return fmt.Errorf("command %q: a delay cannot be %v seconds", c.name, c.delay)
	}
	defined, err := findCommand(commands, c.name, FromServer)
	if err != nil {
		return err
	}
	copied, err := payload.Copy(c.params)
	if err == nil {
		c.params = copied.(ecs.Fields)
		_, err = defined.parse(c.params)
	}
	if err != nil {
		return fmt.Errorf("command %q: %w", c.name, err)
	}
	return nil
}

// enqueue queues a command that has been accepted.
func (s *Simulation) enqueue(c sentCommand) {
	s.extension.recordSend(c)
	q := queuedCommand{Request: Request{Name: c.name, Params: c.params}}
	if ticks := s.ticksIn(c.delay); ticks > 0 {
		s.commands.delays++
		q.due, q.order = s.now.Number+ticks, s.commands.delays
		heap.Push(&s.commands.delayed, q)
		s.world.Journal().OnUndo(s.commands.undoDelay)
	} else {
		ecs.Remember(s.world.Journal(), &s.commands.waiting)
		s.commands.waiting = append(s.commands.waiting, q)
	}
}
